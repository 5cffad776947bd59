"""Finds where the reply recalls a promise or denies one, and what that promise is said to be."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from guard.plugin import Clause, Hit, Lexicon, Text, commitments
from guard_checks.promise.parties import Party, party_of
from guard_checks.promise.sources import Sources

CUES = Lexicon(Path(__file__).with_name("cues"))

MOST_MENTIONS = 40
_RANKS = {"denial": 0, "promised": 1, "agreed": 2, "loosely": 3}
_REACH = 3  # How many clauses from its cue the matter of a promise may stand.
# A question that takes the promise for granted, and one that really asks.
_RHETORICAL = re.compile(r"不是|难道|是谁|忘了|还记得|didn't (?:you|we|i)|remember|forg[eo]t")
_OPEN_QUESTION = re.compile(
    r"是不是|有没有|是否|^[^的]*[吗么]$|什么|啥|(?:did|have|had|has) (?:you|we|i|he|she|they)\b"
    r"|^(?:who|what|which)\b(?! about| happened)"
)
# A bargain that is being struck now, or wished for, rather than recalled.
_PROPOSAL = re.compile(
    r"(?:那就?|就|先|可|这么|这样|要不|不如|可以|得|要|提前|事先|最好|记得|再|一起|跟[他她]们?|和[他她]们?)(?:咱们?|我们)?"
    r"(?:就|先|这么|这样)*$|^(?:那|好|行)|\b(?:let's|how about|new|once|when|whatever|should|could|would|can|be|wish)\b"
    r"(?: \w+){0,2} $"
)
_SEALED = re.compile(r"[了啦咯]?[哦啊呀哈喔噢]?$")
_UNSAID = re.compile(r"(?:\b(?:not|never|no)|n't)(?: \w+)? $|(?:没有?|不|未|别)$")


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where the reply speaks of a promise."""

    cue: str
    """Its label in the lexicon."""
    party: Party
    clause: Clause
    start: int
    end: int
    gist: commitments.Gist
    """What is said to be promised."""
    setting: commitments.Gist
    """The whole sentence, and its neighbours."""
    hedged: bool


def read_mentions(text: Text, sources: Sources) -> list[Mention]:
    """One mention for each clause that has a cue and means it."""
    by_clause: dict[int, Hit] = {}
    cues = [hit for hit in text.hits(CUES) if hit.label in _RANKS]
    for hit in sorted(cues, key=lambda hit: (_RANKS[hit.label], hit.start)):
        by_clause.setdefault(text.clause_at(hit.start).start, hit)
    hits = [by_clause[start] for start in sorted(by_clause)[:MOST_MENTIONS]]
    return [mention for hit in hits if (mention := _mention(text, hit, sources))]


def _mention(text: Text, hit: Hit, sources: Sources) -> Mention | None:
    clause = text.clause_at(hit.start)
    before, after = text.own[clause.start : hit.start], text.own[hit.end : clause.end]
    if clause.supposed or clause.reported or not _is_meant(hit, clause, before, after):
        return None
    onward = after or text.own[hit.end : text.sentences[clause.sentence].end]
    party = party_of(before, hit.text, onward, sources.names, mutual=hit.label == "agreed")
    if party.side == "other":
        return None
    gist, start, end = _matter(text, clause, hit)
    around = text.sentences[max(0, clause.sentence - 1) : clause.sentence + 2]
    setting = commitments.gist(text, around[0].start, around[-1].end)
    sentence = [each for each in _neighbours(text, clause) if each.sentence == clause.sentence]
    hedged = hit.label != "denial" and any(each.hedged for each in (clause, *sentence))
    gist, setting = (each.without(sources.names) for each in (gist, setting))
    return Mention(hit.label, party, clause, start, end, gist, setting, hedged)


def _is_meant(hit: Hit, clause: Clause, before: str, after: str) -> bool:
    if hit.label == "denial":
        return not re.search("有没有|是不是|if |whether ", before + hit.text[:2])
    if clause.asked and not _RHETORICAL.search(clause.own.replace("是不是", "")):
        if _OPEN_QUESTION.search(clause.own):
            return False
    if _UNSAID.search(before) and not _RHETORICAL.search(before):
        return False
    if hit.label != "agreed" or re.search(
        "[的过]|之前|上次|昨|早就|当初|不是|明明", before + hit.text + after[:2]
    ):
        return True
    return not (_PROPOSAL.search(before) or (len(before) < 4 and _SEALED.match(after)))


def _matter(text: Text, clause: Clause, hit: Hit) -> tuple[commitments.Gist, int, int]:
    """What the cue's own clause says or, where that is too little, the nearest clause that does."""
    # A time before the cue is when the promise was made: "last week you promised".
    gist = commitments.gist(text, clause.start, hit.start).timeless()
    if hit.label == "denial" or len(hit.text) > 6:
        gist |= commitments.gist(text, hit.start, hit.end).timeless()
    gist |= commitments.gist(text, hit.end, clause.end)
    start, end = clause.start, clause.end
    for other in _neighbours(text, clause):
        beyond = other.sentence != clause.sentence
        announced = text.own[end : end + 1] == ":" and other.start > end
        if not announced and (gist.things or (beyond and (gist or hit.label == "denial"))):
            break
        more = commitments.gist(text, other.start, other.end)
        if more.things or (more and other.start > end):
            gist |= more
            start, end = min(start, other.start), max(end, other.end)
    return gist, start, end


def _neighbours(text: Text, clause: Clause) -> Iterator[Clause]:
    """The clauses around one: those of its sentence first, and later ones before earlier."""
    place = bisect_left(text.clauses, clause.start, key=lambda each: each.start)
    later = text.clauses[place + 1 : place + 1 + _REACH]
    earlier = text.clauses[max(0, place - _REACH) : place][::-1]
    near = (each for each in later + earlier if abs(each.sentence - clause.sentence) <= 1)
    yield from sorted(near, key=lambda each: each.sentence != clause.sentence)
