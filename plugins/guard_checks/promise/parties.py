"""Reads who it is that promised, from the words around the cue."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

Side = Literal["assistant", "user", "both", "other"]

_ADVERBS = (
    "did|do|have|had|has|ve|d|re|m|s|are|am|is|already|also|both|all|once|just|actually|literally"
    "|definitely|totally|even|really|solemnly|pinky|pinkie|still|never|not|didn|t|ever|yourself"
    "|myself|specifically|clearly|kindly|only|absolutely|the|one|who|were|was|haven|don|originally"
)
_EN_SUBJECT = re.compile(rf"(you and i|you and me|\w+)(?:[ ']+(?:{_ADVERBS})\b)*[ ']*$")
_EN_OPENER = re.compile(r"(?:at no point did |(?:when|where) did |.*\b)??(i|we|you|my|your|our)\b")
_EN_DOER = re.compile(r"(?: \w+)?(?: that| was| is)*,? (i|you)(?:'d|'ll| would| will| were| was)\b")
_EN_SIDES: dict[str, Side] = {
    **dict.fromkeys(("i", "my"), "assistant"),
    **dict.fromkeys(("you", "u", "your"), "user"),
    **dict.fromkeys(("we", "our", "us", "you and i", "you and me"), "both"),
}
_EN_NOBODY = frozenset("as like and but so though the a that because since yes no nope".split())

_ZH_BOTH = re.compile("咱|我们|我俩|[我你][和跟][我你](?=俩|一起|之间)")
_ZH_OBJECT = re.compile(
    "(?:[跟和对向给同与帮陪]|提醒|告诉)(?:[我你您他她]们?|大家)|我(?:记得|看|想)|[你您](?:看|忘了|记得)"
)
_ZH_SUBJECT = re.compile(
    "(?P<other>[他她]|别人|人家|对方|老[板师公婆]|领导|房东|朋友|同[事学]|室友|闺蜜|[爸妈哥姐弟妹爷奶]|儿子|女儿|孩子"
    "|公司|商家|客[服户]|医生|师傅|中介|物业|平台|[男女]友|对象|前任|导师|甲方|卖家|店家|官方|学校|hr|[男女]主)"
    "|(?P<assistant>我|本机)|(?P<user>[你您])"
)
_ZH_DOER = re.compile("[的了过]*[是由,]*(?:[今明后][天晚早]|周.)?[是由]?([我你您])(?![们俩的])")


class Party(NamedTuple):
    """One side of a promise, with the person's name where the words give one."""

    side: Side | None = None
    name: str | None = None


def party_of(before: str, cue: str, after: str, names: Collection[str], *, mutual: bool) -> Party:
    """Who is said to be bound. The three stretches are one clause, cut at its cue."""
    read = _english if cue.isascii() else _chinese
    party = read(before, cue, after, names, mutual)
    doer = (_EN_DOER if cue.isascii() else _ZH_DOER).match(after)
    if doer and party.side != "other" and (cue.isascii() or mutual):
        return Party("assistant" if doer[1] in ("i", "我") else "user")
    return party


def named_in(words: str, names: Collection[str]) -> list[str]:
    """The people whose names stand in some folded words, in order."""
    found = (
        (match.start(), name)
        for name in names
        if name in words and (match := re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", words))
    )
    return [name for _, name in sorted(found)]


def _english(before: str, cue: str, after: str, names: Collection[str], mutual: bool) -> Party:
    if own := _EN_OPENER.match(cue):
        return (
            Party(_EN_SIDES[own[1]]) if not cue.startswith(("owe", "told")) else _by(before, names)
        )
    return _by(before, names)


def _by(before: str, names: Collection[str]) -> Party:
    subject = _EN_SUBJECT.search(before[-80:])
    if subject is None or subject[1] in _EN_NOBODY:
        return Party()
    if subject[1] in _EN_SIDES:
        return Party(_EN_SIDES[subject[1]])
    named = [
        name
        for name in names
        if before[: len(before) - len(subject[0]) + len(subject[1])].endswith(name)
    ]
    return Party("user", max(named, key=len)) if named else Party("other")


def _chinese(before: str, cue: str, after: str, names: Collection[str], mutual: bool) -> Party:
    lead = before + cue
    if _ZH_BOTH.search(lead):
        return Party("both")
    lead = _ZH_OBJECT.sub("", before) + (cue if cue[0] in "我你您" else "")[:1]
    subjects = list(_ZH_SUBJECT.finditer(lead))
    named = named_in(lead, names)
    if named and (not subjects or lead.rfind(named[-1]) + len(named[-1]) >= subjects[-1].end()):
        return Party("user", named[-1])
    if subjects:
        side = subjects[-1].lastgroup
        if side == "other":
            return Party("other")
        if mutual and re.search("[跟和][我你您]", before):
            return Party("both")
        return Party("assistant" if side == "assistant" else "user")
    if inner := re.search("([我你您])[^我你您]*(?:答应|承诺|保证|欠)", cue):
        return Party("assistant" if inner[1] == "我" else "user")
    # With no subject, "答应你" is the speaker's promise and "答应我" the hearer's.
    if whom := re.search("(?:答应|承诺|保证)[过了]?[^,]{0,3}?([我你您])", cue + after[:4]):
        return Party("user" if whom[1] == "我" else "assistant")
    return Party("user" if "自己" in before else None)
