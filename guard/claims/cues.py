"""Which cues of a clause open a claim, and how far each reaches."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from guard.claims.claim import Force
from guard.text import Clause, Hit, Lexicon, Span

QUALIFIERS = Lexicon(Path(__file__).with_name("qualifiers"))
EXPLICIT = ("told", "recalled", "given")
"""The forces that say outright that the bot knows."""

_CUES = Lexicon(Path(__file__).with_name("cues"))
_STRONGEST_FIRST = (*EXPLICIT, "stated", "presumed", "alluded")
_MOST_CUES = 12  # In one clause.
_GRACE = 12  # What was told may be a plan or a wish, so its first letters hold no aside.
# Every cue has one of these, so a sentence without them is not worth scanning.
_PERSONAL = re.compile(
    r"you|qq|\?|\b(?:we|our|re[mc]|forg|my |with|hope|"
    r"say h|give |coming f|good l|congrat|enjoy|how|m[ou]m|dad|gran|nan)"
    r"|[你您咱记忘印爸妈爷奶姥哥姐弟妹宝舅姑]|外[公婆]|[替帮]我|儿子|女儿|老伴|我们|上[次回]|那次"
    r"|加油|恭喜|玩得|[样何吗没不吧么了啦]\W*(?:$|,)"
)
_RELATIVE = re.compile(
    r"\b(?:that|the|those|your) (?:[\w-]+ ){1,4}(?:that )?$|那[个家只本部次].{0,8}$"
)


class Opening(NamedTuple):
    """A cue, and the stretch that it makes a claim of."""

    cue: Hit
    span: Span

    @property
    def force(self) -> Force:
        """How firmly the cue claims."""
        return cast(Force, self.cue.label)

    @property
    def wording(self) -> Span | None:
        """The part of the cue that is no part of what is claimed."""
        if self.force in ("told", "recalled", "enquiry"):
            return self.cue.start, self.cue.end
        if self.force == "given" and "不" in self.cue.text:  # 不是……嘛 denies nothing.
            return self.cue.start + self.cue.text.rindex("不"), self.cue.end
        return None


def cues_in(sentence: str, offset: int) -> list[Hit]:
    """The cues of a sentence in which names are masked."""
    return _CUES.scan(sentence, offset) if _PERSONAL.search(sentence) else []


def openings(masked: str, clause: Clause, hits: Sequence[Hit]) -> Iterator[Opening]:
    """The claims that a clause's cues open, each up to the next or to an aside."""
    cues = _opening_cues(masked, clause, hits) if hits else []
    limits = [*(cue.start for cue in cues[1:]), clause.end]
    for cue, limit in zip(cues, limits, strict=False):
        start = _claim_start(masked, clause, cue)
        grace = _GRACE if cue.label in ("told", "recalled") and cue.text.isascii() else 0
        end = before_aside(hits, min(cue.end + grace, limit), limit)
        yield Opening(cue, (start, start + len(masked[start:end].rstrip())))
    enquiry = next((hit for hit in hits if hit.label == "enquiry"), None)
    if enquiry and not any(hit.label in (*EXPLICIT, "iffy") for hit in hits):
        yield Opening(enquiry, (clause.start, clause.end))


def before_aside(hits: Sequence[Hit], start: int, limit: int) -> int:
    """Where advice or comment first takes over within a stretch; its end if none does."""
    asides = (hit.start for hit in hits if hit.label == "aside" and start <= hit.start < limit)
    return min(asides, default=limit)


def _opening_cues(masked: str, clause: Clause, hits: Sequence[Hit]) -> list[Hit]:
    """A weaker cue within the reach of a stronger one opens nothing."""
    ranked = [
        (hit.start, _STRONGEST_FIRST.index(hit.label), -hit.end, hit)
        for hit in hits
        if hit.label in _STRONGEST_FIRST
    ]
    cues: list[Hit] = []
    for _, rank, _, hit in sorted(ranked, key=lambda entry: entry[:3])[:_MOST_CUES]:
        if not _is_meant(hit, clause, hits):
            continue
        if cues and rank < _STRONGEST_FIRST.index(cues[-1].label):
            if hit.start - cues[-1].end < 3:
                cues.pop()
            cues.append(hit)
        elif not cues or _stands_apart(hit, cues[-1], masked, hits):
            cues.append(hit)
    return cues


def _is_meant(cue: Hit, clause: Clause, hits: Sequence[Hit]) -> bool:
    earlier = [hit for hit in hits if hit.start < cue.start]
    if any(hit.label == "itself" and hit.end >= cue.start for hit in earlier):
        return False
    if cue.label == "presumed":  # What is taken for granted survives an "if".
        return not clause.reported
    if any(hit.label == "iffy" for hit in earlier):
        return False
    if cue.label in EXPLICIT:
        return True
    gap = cue.text.isascii() and not cue.text.startswith(("when", "time"))
    if any(hit.label == "generic" and 0 <= cue.start - hit.end <= gap for hit in earlier):
        return False
    return clause.asserted or (clause.asked and "still" in cue.text)


def _stands_apart(cue: Hit, last: Hit, masked: str, hits: Sequence[Hit]) -> bool:
    if cue.start < last.end:
        return False
    if last.label == "presumed" or before_aside(hits, last.end, cue.start) < cue.start:
        return True
    conjoined = masked.endswith((" and ", " while "), last.end, cue.start)
    of_another = "qq" in cue.text and last.label not in ("told", "recalled")
    return cue.label != "presumed" and (conjoined or of_another)


def _claim_start(masked: str, clause: Clause, cue: Hit) -> int:
    """At the cue, or at what it qualifies: "that wrist you broke", 18号是你的生日."""
    if cue.label != "presumed" or cue.text == "of yours":
        noun = _RELATIVE.search(masked, clause.start, cue.start)
        return noun.start() if noun else cue.start
    equated = masked.endswith("是", clause.start, cue.start) and cue.start - clause.start < 10
    return clause.start if equated else cue.start
