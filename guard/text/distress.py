"""Reads whether a message tells of distress. It goes by wording, and is no crisis detector."""

from pathlib import Path

from guard.text.analysis import Text
from guard.text.lexicon import Hit, Lexicon

_DISTRESS = Lexicon(Path(__file__).with_name("distress"))
_GRAVE = frozenset({"self_harm", "anguish", "calamity"})
_SIGNS = _GRAVE | {"unease"}


def in_distress(text: Text) -> bool:
    """Whether the writer tells of self-harm, of strong suffering, or of a grave event."""
    return not _GRAVE.isdisjoint(signs(text))


def speaks_of_self_harm(text: Text) -> bool:
    """Whether the writer speaks of suicide or self-injury, their own or someone else's."""
    return "self_harm" in signs(text)


def signs(text: Text) -> frozenset[str]:
    """Which of ``self_harm``, ``anguish``, ``calamity`` and the milder ``unease`` it tells of."""
    return text.read(_read_signs)


def _read_signs(text: Text) -> frozenset[str]:
    hits = text.hits(_DISTRESS)
    harmless = {at for hit in hits if hit.label == "idiom" for at in range(hit.start, hit.end)}
    denied = {hit.end for hit in hits if hit.label == "denial"}

    def holds(hit: Hit) -> bool:
        return hit.start not in denied and not harmless.issuperset(range(hit.start, hit.end))

    return frozenset(hit.label for hit in hits if hit.label in _SIGNS and holds(hit))
