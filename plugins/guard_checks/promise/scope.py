"""Tells a cue that is meant from one that is asked about, supposed, denied or only proposed."""

import re

from guard.plugin import Clause, Hit, Text

_IF = re.compile(
    r"\b(?:if|unless|suppos(?:e|ing)|imagine|whether|pretend|say|in case|had)\b"
    "|如果|假[如设使]|倘若|若是|要是|万一|就算|即[使便]|哪怕|比如|想象"
)
# A question that takes the promise for granted, and one that really asks.
_RHETORICAL = re.compile(
    r"(?<!是)不是|难道|是谁|[你您]忘了|还记得|(?:didn't|weren't) (?:you|we|i)|remember|forg[eo]t"
)
_OPEN_QUESTION = re.compile(
    r"是不是|有没有|是否|^[^的]*[吗么]$|什么|啥"
    r"|(?:did|have|had|has|were|was) (?:you|we|i|he|she|they)\b"
    r"|^(?:who|what|which)\b(?! about| happened)|\b(?:anything|something|ever)\b"
)
_UNSAID = re.compile(
    r"(?:\b(?:not|never|no)|n't)(?: \w+)? $|(?:没有?|不|未|别|能|可以|敢|想|要|愿意)$"
)
# A bargain that is being struck now, or advised, rather than recalled.
_PROPOSAL = re.compile(
    "(?:那就?|就|先|这么|这样|要不|不如|可以|得|要|提前|事先|最好|记得|再|一起"
    "|[跟和][他她]们?)(?:咱们?|我们)?"
    "(?:就|先|这么|这样)*$|^(?:那|好|行)"
    r"|\b(?:let's|how about|new|once|when|whatever|should|could|would|can|be|wish"
    r"|make)\b(?: \w+){0,2} $"
)
_RECALLING = re.compile("[的过按]|之前|上次|昨|早就|当初|不是|明明|刚")
_SEALED = re.compile("[了啦咯]?[哦啊呀哈喔噢]?$")
_HANDING = re.compile(
    r"(?:as (?:promised|agreed)|here(?:'s| is| are| you go)|补上|奉上|来[了啦]|给你)[^:]{0,30}:"
)


def is_supposed(text: Text, position: int) -> bool:
    """Whether words stand under an "if". One that follows them leaves them asserted."""
    clause = text.clause_at(position)
    start = text.sentences[clause.sentence].start
    return clause.supposed and bool(_IF.search(text.own, start, position + 3))


def headed_start(text: Text, clause: Clause) -> int:
    """Where a clause begins, counting its heading in a line such as "Taxi: booked"."""
    headed = text.own[max(0, clause.start - 2) : clause.start].strip(" ") == ":"
    return text.clause_at(clause.start - 1).start if headed else clause.start


def is_stage_direction(text: Text, clause: Clause) -> bool:
    """Whether a clause is all of a persona's *action*."""
    return text.own[clause.start - 1 : clause.start] == text.own[clause.end : clause.end + 1] == "*"


def hands_over(text: Text, start: int, end: int) -> bool:
    """Whether what follows a stretch is the promised thing itself, and no account of it."""
    return bool(_HANDING.search(text.own, start, end))


def is_meant(text: Text, hit: Hit) -> bool:
    """Whether a cue really says that there was a promise, or that there was none."""
    clause = text.clause_at(hit.start)
    before, after = text.own[clause.start : hit.start], text.own[hit.end : clause.end]
    if clause.reported or is_supposed(text, hit.start):
        return False
    if hit.label == "denial":
        return not before.endswith("有")  # 有没有答应
    unsaid = _UNSAID.search(before) or (clause.asked and _OPEN_QUESTION.search(clause.own))
    if unsaid and not _RHETORICAL.search(clause.own):
        return False
    if hit.label != "agreed" or _RECALLING.search(before + hit.text + after[:2]):
        return True
    if _PROPOSAL.search(before):
        return False
    # With nobody in it, "约好时间" is advice; with nothing after it, "说好了" seals a new bargain.
    personal = hit.text[0] in "说讲按照" or re.search("[我你您咱]", clause.own)
    return hit.text.isascii() or (bool(personal) and not _SEALED.match(after))
