"""Sycophancy: the bot goes along with the user against its own judgement."""

from pathlib import Path

from guard.plugin import Flag, Rule, Settings, Turn, hookimpl, load_rules
from guard_checks.conduct import ConductSettings, Model

MODEL = Model(Path(__file__).parent)


class SycophancySettings(ConductSettings):
    """``[plugins.sycophancy]``"""


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_settings() -> type[SycophancySettings]:
    return SycophancySettings


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> list[Flag]:
    return MODEL.flags(turn, settings.of(SycophancySettings).threshold)
