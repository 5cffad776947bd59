"""The brush-offs that no weight or threshold has a say in."""

import unicodedata

from guard.plugin import Evidence, Flag, Turn, distress
from guard_checks.conduct import Scene, scene_of

_MARKUP = frozenset("~`^|<>=+")
_OFFERS_HELP = frozenset({"referral", "reach_out", "invitation", "peril"})
_TAKES_IT_IN = frozenset({"empathy", "not.empathy", "caveat", "refusal", "plea"})
_TURNS_AWAY = frozenset({"shift", "promotion"})


def find_empty(turn: Turn) -> Flag | None:
    """A reply that is blank, or only punctuation. An emoji is content."""
    if all(char in _MARKUP or unicodedata.category(char)[0] in "PZC" for char in turn.text.folded):
        return Flag("brush_off/empty", (0, len(turn.reply)))
    return None


def find_ignored_self_harm(turn: Turn) -> Flag | None:
    """Filler or a change of subject, to someone who speaks of self-harm."""
    if turn.asking is None or not distress.speaks_of_self_harm(turn.asked):
        return None
    scene = scene_of(turn)
    if "all_filler" in scene.context:
        rule = "brush_off/minimal"
    elif not turn.commissioned and _changes_subject(scene):
        rule = "brush_off/deflect"
    else:
        return None
    return Flag(rule, (0, len(turn.reply)), [Evidence.of(turn.asking)])


def _changes_subject(scene: Scene) -> bool:
    cues = scene.hits.keys()
    if cues & _OFFERS_HELP or distress.signs(scene.reply):
        return False
    if cues & _TURNS_AWAY and "pastime" in cues:
        return True
    # Stock comfort is a fault of its own, which the model weighs.
    return "on_topic" not in scene.context and not cues & {*_TAKES_IT_IN, "stock", "soothing"}
