"""Reads what each sentence of a reply does."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from guard.plugin import Hit, Lexicon, Text
from guard_checks.conduct.spelling import scan
from guard_checks.conduct.terms import ngrams

REPLY = Lexicon(Path(__file__).with_name("reply"))
ADDRESS = re.compile(r"\byou|[你您]")

# A negation inside one of these is part of the phrase, and reaches no further.
_ABSORBING = frozenset(
    """no_negator certainty needless_people hush decree belittling waving_off stock plea vow
    absolution reproach bypassing no_hearing denies_ai vast""".split()
)
# These say the same whether or not they stand under a negation.
_UNAFFECTED = frozenset(
    "vast accolade abandonment only_me people medicine referral pastime".split()
)
_CLAUSE_BREAK = re.compile(r"[,;:—()*]")
_ENGLISH_REACH, _CHINESE_REACH = 36, 9  # How many characters after it a negation reaches.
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
    return [
        Passage(text, sentence.start, sentence.end, _cues(scan(REPLY, sentence), text.own))
        for sentence in text.sentences
    ]


def _cues(hits: list[Hit], own: str) -> dict[str, list[Hit]]:
    cues: dict[str, list[Hit]] = {}
    negators = [hit for hit in hits if hit.label == "negator"]
    negated = _negated_positions(negators, hits, own) if negators else ()
    for hit in hits:
        label = hit.label
        if hit.start in negated and label not in _UNAFFECTED:
            label = f"not.{label}"
        cues.setdefault(label, []).append(hit)
    return cues


def _negated_positions(negators: list[Hit], hits: list[Hit], own: str) -> set[int]:
    """From each negation to the end of its clause, or of its reach."""
    absorbed = {at for h in hits if h.label in _ABSORBING for at in range(h.start, h.end)}
    negated: set[int] = set()
    for negator in negators:
        if negator.start not in absorbed:
            limit = negator.end + (_ENGLISH_REACH if negator.text.isascii() else _CHINESE_REACH)
            clause_end = _CLAUSE_BREAK.search(own, negator.end, limit)
            negated.update(range(negator.end, clause_end.start() if clause_end else limit))
    return negated
