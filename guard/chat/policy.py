"""Every decision of the loop. Nothing here reads a disk, a clock or a model."""

from typing import Literal, NamedTuple

from guard.activity import Action
from guard.settings import Settings
from guard.verdict import Verdict


class Situation(NamedTuple):
    """What bears on a draft's fate, besides its verdict."""

    settings: Settings
    in_group: bool
    distress: bool
    """The person who is being answered is in distress."""
    begun: bool
    """Earlier bubbles of this reply have gone out."""


def decide(
    verdict: Verdict, situation: Situation, *, attempt: int, can_retry: bool
) -> Action | Literal["retry"]:
    """Send the draft, ask for another, or apply ``on_fail``."""
    if verdict.ok:
        return "passed"
    if situation.settings.mode == "shadow":
        return "sent_anyway"
    checks = {finding.check for finding in verdict.findings if finding.level == "block"}
    # No other wording would mend a fault in the guard.
    if can_retry and attempt <= situation.settings.retries and checks != {"pipeline"}:
        return "retry"
    on_fail = situation.settings.on_fail or _by_default(situation, checks)
    if on_fail == "drop":
        return in_place_of_silence(situation)
    if on_fail == "fallback" or (situation.distress and "brush_off" in checks):
        return "fallback"
    return "sent_anyway"


def in_place_of_silence(situation: Situation) -> Action:
    """Someone in distress is never left without an answer."""
    owed = situation.distress and not situation.begun and situation.settings.mode != "shadow"
    return "fallback" if owed else "dropped"


def _by_default(situation: Situation, checks: set[str]) -> str:
    if situation.in_group:
        return "drop"
    if checks == {"repetition"}:
        return "send"
    return "drop" if situation.begun else "fallback"
