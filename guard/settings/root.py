"""The one model that holds every setting, from code or from ``guard.toml``."""

import os
import tomllib
from collections.abc import Mapping
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, StringConstraints, ValidationError, field_validator

from guard.errors import GuardError, explained, unknown, validated
from guard.files import read_text
from guard.settings.chat import PromptSettings, SignalSettings, TokenSettings
from guard.settings.endpoint import Endpoint
from guard.settings.learning import LearningSettings
from guard.settings.memory import MemorySettings
from guard.settings.section import Section

Table = TypeVar("Table", bound=BaseModel)
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Policy(Section):
    """The settings that a single chat may override."""

    mode: Literal["enforce", "shadow"] = "enforce"
    """In shadow mode verdicts are recorded and nothing is changed."""
    rules: dict[str, Literal["off", "note", "block"]] = {}
    """Levels by rule (``boundary/forever``) or by whole check (``boundary``)."""
    phrases: dict[str, tuple[Phrase, ...]] = {}
    """More phrases that break a rule, by rule."""
    allow: tuple[Phrase, ...] = ()
    """Phrases that never draw a finding."""
    names: tuple[Phrase, ...] = ()
    """What the bot is called."""
    abilities: dict[str, bool] = {}
    """What the bot can or cannot do, where that differs from a plain chat bot."""
    retries: int = Field(1, ge=0, le=10)
    on_fail: Literal["drop", "send", "fallback"] | None = None
    """By default a group gets silence and a private chat the fallback line."""
    fallback: Phrase | None = None
    on_error: Literal["pass", "block"] = "pass"
    """What becomes of a reply when a plugin, or the guard itself, raises."""

    @field_validator("abilities")
    @classmethod
    def _known_abilities(cls, abilities: dict[str, bool]) -> dict[str, bool]:
        from guard.claims.commitments import ABILITIES

        for name in abilities.keys() - ABILITIES.keys():
            raise ValueError(unknown("ability", name, ABILITIES))
        return abilities


class Settings(Policy):
    """Every setting. All have defaults."""

    chats: dict[str, Policy] = {}
    """Overrides by group ID or, for a private chat, by user ID."""
    id_pattern: str | None = None
    """A regular expression for the host's memory IDs."""
    timezone: str = "UTC"
    """The IANA zone in which days begin and end."""
    retention_days: int | None = Field(None, gt=0)
    """How long messages and verdicts are kept; by default, for good."""
    memory: MemorySettings = Field(default_factory=MemorySettings)
    signal: SignalSettings = Field(default_factory=SignalSettings)
    tokens: TokenSettings = Field(default_factory=TokenSettings)
    prompt: PromptSettings = Field(default_factory=PromptSettings)
    learning: LearningSettings = Field(default_factory=LearningSettings)
    llm: Endpoint | None = None
    embedder: Endpoint | None = None
    plugins: dict[str, Any] = {}
    """Each plugin's own table, by the plugin's name."""

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise explained(error) from None

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            _zone(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"unknown time zone {name!r}; use one like 'Asia/Shanghai'") from None
        return name

    @field_validator("id_pattern")
    @classmethod
    def _valid_pattern(cls, pattern: str | None) -> str | None:
        import regex

        try:
            regex.compile(pattern or "")
        except regex.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return pattern

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a ``guard.toml``."""
        text = read_text(Path(path))
        try:
            return cls(**tomllib.loads(text))
        except (tomllib.TOMLDecodeError, GuardError) as error:
            raise GuardError(f"{path}: {error}") from None

    @property
    def zone(self) -> tzinfo:
        """The time zone that `timezone` names."""
        return _zone(self.timezone)

    def for_chat(self, *, user: str | None = None, group: str | None = None) -> Self:
        """These settings with one chat's overrides. Tables are merged; other values replace."""
        key = user if group is None else group
        if key is None or key not in self.chats:
            return self
        override, changes = self.chats[key], {}
        for name in override.model_fields_set:
            value = getattr(override, name)
            changes[name] = getattr(self, name) | value if isinstance(value, dict) else value
        if whole_checks := {name for name in override.rules if "/" not in name}:
            # A chat's level for a whole check outranks the general levels of that check's rules.
            general = {k: v for k, v in self.rules.items() if k.split("/")[0] not in whole_checks}
            changes["rules"] = general | override.rules
        return self.model_copy(update=changes)

    def of(self, model: type[Table]) -> Table:
        """The table of the plugin whose `guard_settings` gave ``model``."""
        for table in self.plugins.values():
            if type(table) is model:
                return table
        return model()


SettingsLike = Settings | Mapping[str, Any] | str | os.PathLike[str] | None


def as_settings(given: SettingsLike) -> Settings:
    """Settings from a model, a mapping or the path of a TOML file; the defaults from `None`."""
    if isinstance(given, str | os.PathLike):
        return Settings.load(given)
    return validated(Settings, {} if given is None else given, within="settings")


def find_settings(*folders: Path) -> Settings:
    """The ``guard.toml`` of the first folder that has one, or the defaults."""
    paths = (folder / "guard.toml" for folder in folders)
    return as_settings(next(filter(Path.is_file, paths), None))


def _zone(name: str) -> tzinfo:
    return UTC if name == "UTC" else ZoneInfo(name)
