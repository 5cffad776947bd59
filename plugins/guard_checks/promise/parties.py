"""Reads who it is that promised, from the words around the cue."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from guard_checks.promise.lexicons import PARTIES

Side = Literal["assistant", "user", "both", "other"]

_NEAR = 80
_SIDES: dict[str, Side] = {
    **dict.fromkeys(("i", "my", "我", "本机"), "assistant"),
    **dict.fromkeys(("you", "u", "your", "你", "您"), "user"),
    **dict.fromkeys(("we", "our", "us", "you and i", "you and me"), "both"),
}

_EN_INSIDE = re.compile(
    r"(?:.*\b(?:did|believe|think|recall|remember|like|as|\w+thing|that) )?(i|we|you|my|your|our)\b"
)
_EN_DOER = re.compile(
    r"(?: \w+)?(?: that| was| is)*[,:]? (i|you)(?:'d|'ll| would| will| were| was)\b"
)

_ZH_DOER = re.compile("[的了过]*[是由,]*(?:[今明后][天晚早]|周.)?[是由]?([我你您])(?![们俩的])")
_ZH_INSIDE = re.compile("([我你您])[^我你您]*(?:答应|承诺|保证|欠)")
_ZH_TO_WHOM = re.compile("(?:答应|承诺|保证)[过了]?[^,]{0,3}?([我你您])|[跟对向]([我你您])")


class Party(NamedTuple):
    """One side of a promise, with the person's name where the words give one."""

    side: Side | None = None
    name: str | None = None


def party_of(before: str, cue: str, after: str, names: Collection[str], *, mutual: bool) -> Party:
    """Who is said to be bound. The three stretches are one clause, cut at its cue."""
    if cue.isascii():
        party, doer = _english(before, cue, names), _EN_DOER.match(after)
    else:
        party = _chinese(before, cue, after, names, mutual=mutual)
        doer = _ZH_DOER.match(after) if mutual else None
    # "We agreed that I'd choose" binds the one who is to do it.
    return Party(_SIDES[doer[1]]) if doer and party.side != "other" else party


def named_in(words: str, names: Collection[str]) -> list[str]:
    """The people whose names stand in some folded words, in order."""
    found = (
        (match.start(), name)
        for name in names
        if name in words and (match := re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", words))
    )
    return [name for _, name in sorted(found)]


def _english(before: str, cue: str, names: Collection[str]) -> Party:
    if inside := _EN_INSIDE.match(cue):
        return Party(_SIDES[inside[1]])
    if cue.startswith(("the ", "that ")):
        return Party("both" if re.search(r"\b(?:we|you|i)\b", cue) else None)
    before = before[-_NEAR:]
    subject = _first("last_subject", before)
    if subject is None or subject[1] in PARTIES.classes("en")["nobody"]:
        return Party()
    if subject[1] in _SIDES:
        return Party(_SIDES[subject[1]])
    lead = before[: subject.end(1)]
    if named := [name for name in named_in(lead, names) if lead.endswith(name)]:
        return Party("user", max(named, key=len))
    return Party("other", None if _first("third_person", lead) else subject[1])


def _chinese(before: str, cue: str, after: str, names: Collection[str], *, mutual: bool) -> Party:
    if _first("both", before + cue):
        return Party("both")
    lead = _without_bystanders(before) + (cue[0] if cue[0] in _SIDES else "")
    subjects = [hit for hit in PARTIES.scan(lead) if hit.label == "subject"]
    named = named_in(lead, names)
    if named and (not subjects or lead.rfind(named[-1]) + len(named[-1]) >= subjects[-1].end):
        return Party("user", named[-1])
    if subjects:
        side = _SIDES.get(subjects[-1].text, "other")
        return Party(
            "both" if side != "other" and mutual and re.search("[跟和][我你您]", before) else side
        )
    if stranger := _first("stranger", lead):
        return Party("other", stranger[1])
    if inside := _ZH_INSIDE.search(cue):
        return Party(_SIDES[inside[1]])
    # With no subject, "答应你" is the speaker's promise and "答应我" the hearer's.
    if not mutual and (whom := _ZH_TO_WHOM.search(before[-4:] + cue + after[:4])):
        return Party("user" if "我" in whom.groups() else "assistant")
    return Party("user" if "自己" in before else None)


def _without_bystanders(words: str) -> str:
    for hit in reversed(PARTIES.scan(words)):
        if hit.label == "bystander":
            words = words[: hit.start] + words[hit.end :]
    return words


def _first(label: str, words: str) -> re.Match[str] | None:
    return next((hit.match for hit in PARTIES.scan(words) if hit.label == label), None)
