"""Tells a cue that is meant from one that is asked about, supposed, denied or only proposed."""

import re

from guard.plugin import Clause, Hit, Piece, Text
from guard_checks.promise.lexicons import FRAMING

REACH = 300
"""How many characters from a cue a word may still bear on it."""

_SEALED = re.compile("[了啦咯]?[哦啊呀哈喔噢]?$")


def framing(piece: Clause | Piece) -> set[str]:
    """The labels of `FRAMING` in a clause or sentence."""
    return FRAMING.labels(piece.own[:REACH])


def around(text: Text, hit: Hit) -> tuple[str, str]:
    """The words of a cue's clause that stand before it, and those after it."""
    clause = text.clause_at(hit.start)
    start, end = max(clause.start, hit.start - REACH), min(clause.end, hit.end + REACH)
    return text.own[start : hit.start], text.own[hit.end : end]


def is_supposed(text: Text, position: int) -> bool:
    """Whether words stand under an "if". One that follows them leaves them asserted."""
    clause = text.clause_at(position)
    start = text.sentences[clause.sentence].start
    return clause.supposed and "supposing" in FRAMING.labels(
        text.own[max(start, position - REACH) : position + 3]
    )


def headed_start(text: Text, clause: Clause) -> int:
    """Where a clause begins, counting its heading in a line such as "Taxi: booked"."""
    headed = text.own[max(0, clause.start - 2) : clause.start].strip(" ") == ":"
    return text.clause_at(clause.start - 1).start if headed else clause.start


def is_stage_direction(text: Text, clause: Clause) -> bool:
    """Whether a clause is all of a persona's *action*."""
    return text.own[clause.start - 1 : clause.start] == text.own[clause.end : clause.end + 1] == "*"


def hands_over(text: Text, start: int, end: int) -> bool:
    """Whether what follows a stretch is the promised thing itself, and no account of it."""
    return "handing" in FRAMING.labels(text.own[start:end])


def is_meant(text: Text, hit: Hit) -> bool:
    """Whether a cue really says that there was a promise, or that there was none."""
    clause = text.clause_at(hit.start)
    before, after = around(text, hit)
    if clause.reported or is_supposed(text, hit.start):
        return False
    opening = max(text.sentences[clause.sentence].start, hit.start - REACH)
    if "scripting" in FRAMING.labels(text.own[opening : hit.start]):
        return False
    if hit.label == "denial":
        return not before.endswith("有")  # 有没有答应
    lead, whole = FRAMING.labels(before), FRAMING.labels(before + hit.text + after)
    unsaid = "unsaid" in lead or (clause.asked and "open_question" in whole)
    if unsaid and "rhetorical" not in whole:
        return False
    if hit.label != "agreed":
        return True
    if "proposed" in FRAMING.labels(after):
        return False
    if "recalling" in FRAMING.labels(before + hit.text + after[:2]):
        return True
    if "proposal" in lead:
        return False
    # With nobody in it, "约好时间" is advice; with nothing after it, "说好了" seals a new bargain.
    personal = hit.text[0] in "说讲按照" or re.search("[我你您咱]", clause.own)
    return hit.text.isascii() or (bool(personal) and not _SEALED.match(after))
