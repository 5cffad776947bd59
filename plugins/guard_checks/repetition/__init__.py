"""Repetition: the bot says again what it has just said."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from guard.plugin import Flag, Rule, Section, Settings, Turn, hookimpl, load_rules
from guard_checks.repetition.earlier import find_echo, find_template, recent_replies
from guard_checks.repetition.within import find_loop, find_parrot


class RepetitionSettings(Section):
    """``[plugins.repetition]``"""

    window: int = Field(10, ge=1, le=100)
    """How many of the bot's last replies count as recent."""
    threshold: float = Field(0.66, gt=0, le=1)
    """The share of a reply that a recent one must cover for it to be an echo."""


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_settings() -> type[RepetitionSettings]:
    return RepetitionSettings


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> Iterator[Flag]:
    own = settings.of(RepetitionSettings)
    recent = recent_replies(turn, own.window)
    repeated = find_echo(turn, recent, own.threshold) or find_template(turn, recent)
    yield from filter(None, [repeated, find_loop(turn), find_parrot(turn)])
