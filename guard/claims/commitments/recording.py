"""What is safe to record without asking: a wrong record is worse than a missed one."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from guard.claims.commitments.gists import gist, whole_gist
from guard.claims.commitments.wording import WORDING
from guard.text import Clause, Hit, Piece, Span, Text, analyse, values

Speaker = Literal["assistant", "user"]

_LONGEST = 200
_SPOILERS = frozenset({"doubt", "refusal", "cancel", "recalled", "offer"})


class Commitment(NamedTuple):
    """A promise that a message makes."""

    text: str
    """Its words, as they were written."""
    by: Literal["assistant", "user", "both"]
    due: datetime | None
    span: Span


def new_commitments(text: str, *, speaker: Speaker, at: datetime | None = None) -> list[Commitment]:
    """The plain commitments in a message. ``at`` is when it was said, from which ``due`` counts."""
    message = analyse(text)
    by_sentence: dict[int, list[Hit]] = {}
    for hit in message.hits(WORDING):
        by_sentence.setdefault(message.clause_at(hit.start).sentence, []).append(hit)
    return [
        commitment
        for number, hits in by_sentence.items()
        for commitment in _made(message, message.sentences[number], hits, speaker, at)
    ]


def cancels(message: str, promise_text: str) -> bool:
    """Whether a message plainly calls off that promise, and says which."""
    text, promised = analyse(message), analyse(promise_text)
    for hit in text.hits(WORDING):
        if hit.label == "cancel" and _is_meant(text, hit) and hit.text not in promised.folded:
            clause = text.clause_at(hit.start)
            said = gist(text, clause.start, clause.end)
            if not said.things:  # "The rent reminder, scrap that."
                said = gist(text, text.sentences[clause.sentence].start, clause.end)
            promise = promised.read(whole_gist)
            overlap = said.against(promise)
            other_time = any(
                values.agreement(v, promise.values) == "different" for v in said.values
            )
            if overlap.shared > len(overlap.ours) and not (overlap.swapped or other_time):
                return True
    return False


def _is_meant(text: Text, hit: Hit) -> bool:
    clause = text.clause_at(hit.start)
    labels = WORDING.labels(text.sentences[clause.sentence].own)
    if not labels.isdisjoint({"doubt", "keep_on", "change"}):
        return False
    return not (clause.supposed or clause.reported or (clause.asked and "favour" not in labels))


def _made(
    text: Text, sentence: Piece, hits: list[Hit], speaker: Speaker, at: datetime | None
) -> Iterator[Commitment]:
    labels = {hit.label for hit in hits}
    cue = next((h for kind in ("pact", "vow", "will") for h in hits if h.label == kind), None)
    if cue is None or labels & _SPOILERS or len(sentence.own) > _LONGEST:
        return
    clause = text.clause_at(cue.start)
    if not clause.asserted or sentence.own.endswith("?") or _is_denied(text, clause, cue):
        return
    start, end = _stretch(text, clause)
    said = gist(text, start, end)
    within = {hit.label for hit in hits if start <= hit.start < end}
    timed = _is_timed(said.values, text.own[start:end])
    timed = timed or "habit" in within or {"occasion", "service"} <= within
    if "idle" in within or not _is_task(cue.label, speaker, within, timed=timed):
        return
    if said.things or (said.errands and timed):
        due = values.resolve(said.values, at) if at and "habit" not in within else None
        by = "both" if cue.label == "pact" and "mine" not in within else speaker
        yield Commitment(text.original(start, end), by, due, text.span(start, end))


def _is_denied(text: Text, clause: Clause, cue: Hit) -> bool:
    """A vow may be not to do a thing, but "I will not" and "I don't think I'll" promise nothing."""
    return clause.hedged or (clause.negated and cue.label == "will" and _negates(text, cue))


def _negates(text: Text, cue: Hit) -> bool:
    near = text.own[max(0, cue.start - 16) : cue.end + 6]
    return any(word in near for word in ("n't", " not", "不", "没", "别"))


def _stretch(text: Text, clause: Clause) -> Span:
    """The cue's clause, with its neighbours where it does not say what and when by itself."""
    said = gist(text, clause.start, clause.end)
    if said.things and said.values:
        return clause.start, clause.end
    beside = {text.clause_at(clause.start - 1), clause, text.clause_at(clause.end + 2)}
    clauses = sorted((c for c in beside if c.sentence == clause.sentence), key=lambda c: c.start)
    telling = [each for each in clauses if each is clause or gist(text, each.start, each.end)]
    return telling[0].start, telling[-1].end


def _is_timed(found: tuple[values.Value, ...], words: str) -> bool:
    for value in found:
        if value.kind == "clock" or (
            value.kind == "date" and max(value.day.offsets, default=0) >= 0
        ):
            return True
        if value.kind == "duration" and ("后" in words or " in " in words):
            return True
    return False


def _is_task(cue: str, speaker: Speaker, labels: set[str], *, timed: bool) -> bool:
    """A vow needs no time. A plain "I'll" does, or it is small talk or about this very reply."""
    if cue == "vow":
        return speaker == "user" or timed or "service" in labels
    return timed
