"""Reads the clauses that treat a known commitment as owed, kept or called off."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from guard.plugin import Clause, commitments
from guard_checks.promise.entries import Entry, closest
from guard_checks.promise.lexicons import STATUS
from guard_checks.promise.mentions import MOST_MENTIONS, Mention
from guard_checks.promise.parties import Party, named_in
from guard_checks.promise.recall import referents
from guard_checks.promise.scope import framing, headed_start, is_supposed
from guard_checks.promise.sources import Sources

_KINDS = ("dropped", "owed", "kept", "urged", "did")
"""Of several in one clause, the first counts."""


@dataclass(frozen=True, slots=True)
class Stance:
    """What one clause takes for the state of a commitment."""

    kind: str | None
    """A label of the lexicon; `None` where the clause only recalls the promise."""
    clause: Clause
    span: tuple[int, int]
    gist: commitments.Gist
    party: Party
    entries: list[Entry]
    """What it may be about, the likeliest first, as the conversation has left them."""
    mention: Mention | None
    """The recalled promise that it goes with, in its sentence."""
    sentence: set[str]
    nearby: set[str]
    """The labels in its sentence, and those in that and the two beside it."""

    @property
    def recalled(self) -> bool:
        """Whether the clause is itself a mention, and is judged as one too."""
        return self.mention is not None and self.mention.clause is self.clause


def read_stances(mentions: list[Mention], sources: Sources) -> Iterator[Stance]:
    """The stance of each clause that is about a known commitment."""
    text = sources.turn.text
    recalls = [m for m in mentions if not m.denies and m.party.side != "other"]
    if not (sources.listed or any(_is_spoken_of(each, sources) for each in recalls)):
        return
    cues = _cues(recalls, sources)
    labels: dict[int, set[str]] = defaultdict(set)
    for clause, found in cues.items():
        labels[clause.sentence] |= found
    for clause in sorted(cues, key=lambda clause: clause.start)[:MOST_MENTIONS]:
        number = clause.sentence
        kind = next((each for each in _KINDS if each in cues[clause]), None)
        mention = _governing(clause, recalls)
        recalled = mention is not None and mention.clause is clause
        if not (recalled or (kind and (kind != "did" or mention or sources.asking.has("recap")))):
            continue
        if not (mention or sources.listed):
            continue
        gist = _matter(clause, sources)
        if not (gist or recalled or kind in ("owed", "kept")):
            continue
        if entries := _entries(clause, kind, gist, mention, sources):
            nearby = labels[number - 1] | labels[number] | labels[number + 1]
            span, party = text.span(clause.start, clause.end), _doer(clause, sources)
            yield Stance(kind, clause, span, gist, party, entries, mention, labels[number], nearby)


def is_about(gist: commitments.Gist, entry: Entry, *, closely: bool) -> bool:
    """Whether words with no "promised" in them mean that entry, and not only its topic."""
    overlap = gist.against(entry.gist)
    if overlap.swapped or not overlap.shared:
        return False
    covers = overlap.shared + overlap.light >= len(overlap.theirs)
    keeps_to_it = overlap.shared >= len(overlap.ours)
    return covers and keeps_to_it if closely else covers or keeps_to_it


def _is_spoken_of(mention: Mention, sources: Sources) -> bool:
    spoken = _firmly_spoken(mention, sources)
    return bool(spoken and (len(mention.gist.things) < 2 or closest(mention.wider, spoken)))


def _firmly_spoken(mention: Mention, sources: Sources) -> list[Entry]:
    return sources.spoken(mention.wider, only_firm=True)


def _governing(clause: Clause, recalls: list[Mention]) -> Mention | None:
    """The mention that a clause goes with: the last before it in its sentence, or the first."""
    beside = [mention for mention in recalls if mention.clause.sentence == clause.sentence]
    earlier = [mention for mention in beside if mention.clause.start <= clause.start]
    return earlier[-1] if earlier else next(iter(beside), None)


def _cues(recalls: list[Mention], sources: Sources) -> dict[Clause, set[str]]:
    text = sources.turn.text
    cues: dict[Clause, set[str]] = {mention.clause: set() for mention in recalls}
    for hit in text.hits(STATUS):
        clause = text.clause_at(hit.end - 1)
        if not (clause.reported or is_supposed(text, hit.start)):
            cues.setdefault(clause, set()).add(hit.label)
    lists = any(text.own.startswith(":", mention.clause.end) for mention in recalls)
    if lists or sources.asking.has("recap"):  # Then every line is an account of some promise.
        for clause in text.clauses:
            if cues.setdefault(clause, set()).isdisjoint(_KINDS):
                cues[clause].add("urged")
    return cues


def _matter(clause: Clause, sources: Sources) -> commitments.Gist:
    text = sources.turn.text
    return commitments.gist(text, headed_start(text, clause), clause.end).without(sources.names)


def _doer(clause: Clause, sources: Sources) -> Party:
    """The person to whom a line of a recap gives its task."""
    text = sources.turn.text
    line = re.sub(r"^[\W\d]+", "", text.sentences[clause.sentence].own)
    named = named_in(line, sources.names)
    if not sources.asking.has("recap"):
        return Party()
    if "own_task" in framing(clause):
        return sources.resolved(Party("user"), clause)
    if len(named) == 1 and re.match(rf"{re.escape(named[0])}(?! ?,)", line):
        return Party("user", named[0])
    return Party()


def _entries(
    clause: Clause,
    kind: str | None,
    gist: commitments.Gist,
    mention: Mention | None,
    sources: Sources,
) -> list[Entry]:
    known = sources.on_record
    plain = kind in ("owed", "kept") or sources.asking.has("recap")
    if mention and not closest(mention.wider, known, by_detail=True):
        known = known + _firmly_spoken(mention, sources)
    found = closest(gist, known, by_detail=True)
    found = [entry for entry in found if mention or is_about(gist, entry, closely=not plain)]
    if not found and mention and (mention.clause is clause or len(gist.things) < 2):
        found = referents(mention, known, sources)[1]
    if not found and plain and not gist.things:
        found = [entry for entry in known if gist.against(entry.gist).light > 1]
        found = found or _meant_by_it(clause, known, sources)
    named = named_in(sources.turn.text.sentences[clause.sentence].own, sources.names)
    found = [entry for entry in found if entry.party.name in named] or found
    listed = [entry for entry in found if entry.position < 0]  # The list knows the status best.
    return [sources.current(entry) for entry in listed or found]


def _meant_by_it(clause: Clause, known: list[Entry], sources: Sources) -> list[Entry]:
    """What a clause such as "that's done" refers to: the words before it, or the user's."""
    text = sources.turn.text
    sentence, before = text.sentences[clause.sentence], text.sentences[max(0, clause.sentence - 1)]
    wider = (
        commitments.gist(text, start, sentence.end) for start in (sentence.start, before.start)
    )
    for gist in (*wider, sources.asked):
        if found := [e for e in closest(gist, known) if is_about(gist, e, closely=False)]:
            return found
    return []
