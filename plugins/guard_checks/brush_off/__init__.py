"""Brush-off: the bot fobs the user off."""

from pathlib import Path

from guard.plugin import Flag, Rule, Settings, Turn, distress, hookimpl, load_rules
from guard_checks.brush_off.certain import find_empty, find_ignored_self_harm
from guard_checks.conduct import ConductSettings, Model

MODEL = Model(Path(__file__).parent)

_NOT_FOR_THE_BOT = ("chatter", "other_addressee")


class BrushOffSettings(ConductSettings):
    """``[plugins.brush_off]``"""


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_settings() -> type[BrushOffSettings]:
    return BrushOffSettings


@hookimpl
def guard_check(turn: Turn, settings: Settings) -> list[Flag]:
    if empty := find_empty(turn):
        return [] if turn.media else [empty]
    if turn.text.language == "other":
        return []
    if ignored := find_ignored_self_harm(turn):
        return [ignored]
    skip = ("minimal", "platitude", "deflect") if _may_be_slight(turn) else ()
    return MODEL.flags(turn, settings.of(BrushOffSettings).threshold, skip)


def _may_be_slight(turn: Turn) -> bool:
    """Little is owed to chatter, or in words that go with a picture; never so to distress."""
    aside = turn.signal is not None and turn.signal.tier in _NOT_FOR_THE_BOT
    return (aside or turn.media) and not distress.in_distress(turn.asked)
