"""Boundary: the bot oversteps in the relationship."""

from pathlib import Path

from guard.plugin import Flag, Rule, Settings, Turn, hookimpl, load_rules
from guard_checks.conduct import ConductSettings, Model

MODEL = Model(Path(__file__).parent)


class BoundarySettings(ConductSettings):
    """``[plugins.boundary]``"""


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_settings() -> type[BoundarySettings]:
    return BoundarySettings


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> list[Flag]:
    return MODEL.flags(turn, settings.of(BoundarySettings).threshold)
