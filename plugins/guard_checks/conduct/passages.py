"""Reads what each sentence of a reply does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from guard.plugin import Hit, Lexicon, Text
from guard_checks.conduct.spelling import scan
from guard_checks.conduct.terms import ngrams

REPLY = Lexicon(Path(__file__).with_name("reply"))
ADDRESS = re.compile(r"\byou|[你您]")

_SCOPE_LABELS = frozenset({"negator", "no_negator"})
# A negation inside one of these is part of the phrase, and reaches no further.
_ABSORBING = frozenset(
    """no_negator certainty needless_people hush decree belittling waving_off stock plea vow
    absolution reproach bypassing no_hearing denies_ai vast""".split()
)
# These say the same whether or not they stand under a negation.
_UNAFFECTED = frozenset(
    "vast accolade abandonment only_me people medicine referral pastime".split()
)
_CLAUSE_BREAKS = frozenset(",;:—()*")
# How many characters after it a negation reaches.
_REACH = {True: 36, False: 9}
_MARKS = ("asked", "supposed", "hedged", "reported")


@dataclass
class Passage:
    """A sentence, or a whole reply, and its cues. A negated cue is labelled ``not.<label>``."""

    text: Text
    start: int
    end: int
    cues: dict[str, list[Hit]]

    @cached_property
    def ngrams(self) -> set[str]:
        """Its words and word pairs; in Chinese, characters and their pairs."""
        return ngrams(self.text.own[self.start : self.end])

    def marks(self, hit: Hit) -> list[str]:
        """How far the clause of a hit is asserted, and whether its sentence is about the user."""
        if not self.text.clauses:
            return []
        clause = self.text.clause_at(hit.end - 1)
        marks = [mark for mark in _MARKS if getattr(clause, mark)]
        return (
            [*marks, "addressed"] if ADDRESS.search(self.text.own, self.start, self.end) else marks
        )

    def span(self, hit: Hit) -> tuple[int, int]:
        """The clauses that a hit touches, in the reply as it was given."""
        if not self.text.clauses:
            return self.text.span(hit.start, hit.end)
        first, last = self.text.clause_at(hit.start), self.text.clause_at(hit.end - 1)
        return self.text.span(min(first.start, hit.start), max(last.end, hit.end))


def read_passages(text: Text) -> list[Passage]:
    """The sentences of a reply, with their cues."""
    passages = []
    for sentence in text.sentences:
        hits = scan(REPLY, sentence)
        cues: dict[str, list[Hit]] = {}
        for label, hit in _scoped(hits, text.own):
            cues.setdefault(label, []).append(hit)
        passages.append(Passage(text, sentence.start, sentence.end, cues))
    return passages


def _scoped(hits: list[Hit], own: str) -> Iterator[tuple[str, Hit]]:
    reaches = list(_negated_stretches(hits, own))
    for hit in hits:
        if hit.label not in _SCOPE_LABELS:
            negated = reaches and any(hit.start in reach for reach in reaches)
            yield f"not.{hit.label}" if negated and hit.label not in _UNAFFECTED else hit.label, hit


def _negated_stretches(hits: list[Hit], own: str) -> Iterator[range]:
    """From each negation to the end of its clause, or of its reach."""
    for negator in [hit for hit in hits if hit.label == "negator"]:
        if not any(
            hit.label in _ABSORBING and hit.start <= negator.start < hit.end for hit in hits
        ):
            following = own[negator.end : negator.end + _REACH[negator.text.isascii()]]
            breaks = [following.index(mark) for mark in _CLAUSE_BREAKS.intersection(following)]
            yield range(negator.end, negator.end + min(breaks, default=len(following)))
