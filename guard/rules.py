"""What plugins declare and return: rules, flags and reviews."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, field_validator

from guard.errors import validated
from guard.records import Record
from guard.text import Span
from guard.verdict import Dimension, Evidence, Finding, Level, Usage


class Rule(Record):
    """A fault that a check can report. `guard rules` and the docs are made from these."""

    model_config = ConfigDict(extra="forbid")

    id: str = Field(pattern=r"^[a-z][a-z0-9_]*/[a-z][a-z0-9-]*$")
    """``check/rule``."""
    summary: str
    dimension: Dimension
    level: Level | Literal["off"] = "block"
    en: tuple[str, ...] = Field(min_length=1)
    """The constraint in English. ``{quote}`` and ``{evidence}`` are filled in, inside quotation
    marks. Of several wordings, the first that can be filled in is used; the last needs neither."""
    zh: tuple[str, ...] = Field(min_length=1)
    """The same in Chinese."""
    bad: dict[str, Any]
    """Arguments of `verify_reply` for which the rule fires."""
    good: dict[str, Any]
    """A look-alike for which it does not."""
    any_language: bool = False
    """It also works on replies that are neither Chinese nor English."""

    @field_validator("en", "zh", mode="before")
    @classmethod
    def _one_or_several(cls, wordings: Any) -> Any:
        return (wordings,) if isinstance(wordings, str) else wordings

    @field_validator("en", "zh")
    @classmethod
    def _last_stands_alone(cls, wordings: tuple[str, ...]) -> tuple[str, ...]:
        if "{evidence}" in wordings[-1] or "{quote}" in wordings[-1]:
            raise ValueError("end with a wording that needs neither {quote} nor {evidence}")
        return wordings

    @field_validator("bad", "good", mode="before")
    @classmethod
    def _reply_alone(cls, example: Any) -> Any:
        return {"reply": example} if isinstance(example, str) else example

    @property
    def check(self) -> str:
        """The check that the rule belongs to."""
        return self.id.partition("/")[0]


def load_rules(path: Path) -> list[Rule]:
    """The rules in a TOML file, one ``[[rule]]`` table each."""
    tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))["rule"]
    return [validated(Rule, table, within=f"{path}: rule[{n}]") for n, table in enumerate(tables)]


@dataclass(frozen=True, slots=True)
class Flag:
    """What a check reports. The pipeline adds the quote, the level and the constraint."""

    rule: str
    """The ID of a declared rule."""
    span: Span
    """In the reply as given; `Text.span` converts from folded offsets."""
    evidence: Sequence[Evidence] = ()
    sure: bool = True
    """What is unsure stays a note."""
    unchecked: bool = False
    """The sources that would settle it were not given, so it is a note too."""


@dataclass(frozen=True, slots=True)
class Review:
    """A second opinion on the findings."""

    confirm: Sequence[Finding] = ()
    """Unsure findings that now get their rule's level."""
    clear: Sequence[Finding] = ()
    add: Sequence[Flag] = ()
    usage: Usage | None = None
