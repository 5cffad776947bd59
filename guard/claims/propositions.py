"""Reads a clause into a proposition: whom it is about, what it says, and what it denies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from guard.claims.names import TITLES
from guard.claims.terms import Term, terms_in
from guard.text import Clause, Hit, Lexicon, Span, Text

GRAMMAR = Lexicon(Path(__file__).with_name("grammar"))

_THIRD_PERSON = ("he ", "she ", "he'", "she'", "his ", "her ", "他", "她", "它")
_FIRST_PERSON = (
    "i ",
    "i'",
    "my ",
    "me ",
    "we ",
    "user",
    "我",
    "用户",
    "使用者",
    "自己",
    "you",
    "你",
)
_AS_OBJECT = re.compile(r"\b(?:a|an|the|of|i|is|you)\b(?!'s)|是")
_MODIFIERS = frozenset({"value", "vague", "colour", "sex"})
_ENDINGS = frozenset("quit breakup move die cancel sell divorced retired unemployed".split())


@dataclass(frozen=True, slots=True)
class Proposition:
    """What one clause says, with its offsets in the folded text."""

    start: int
    end: int
    terms: tuple[Term, ...]
    implied: frozenset[str]
    """All that its terms imply."""
    about: tuple[Term, ...]
    """The relative, friend or pet that it is about; empty if it is about the person."""
    denied: frozenset[str]
    """The keys of what is said not to be so, or not to be liked."""
    ended: frozenset[str]
    """The keys of what is said to be so no longer."""
    marks: frozenset[str]
    """The labels of the grammar that occur, such as ``past`` and ``planned``."""
    asserted: bool

    @property
    def telling(self) -> list[Term]:
        """Its terms that are details."""
        return [term for term in self.terms if term.is_telling]

    def holds(self, term: Term) -> bool:
        """Whether one of its terms is neither denied nor over."""
        return term.key not in self.denied and term.key not in self.ended

    def with_object(self, term: Term) -> "Proposition":
        """The same, said of a term from elsewhere."""
        denied = self.denied | {term.key} if self.denied else self.denied
        return replace(
            self, terms=(*self.terms, term), implied=self.implied | term.implied, denied=denied
        )

    @staticmethod
    def joined(parts: Sequence["Proposition"]) -> "Proposition":
        """Several that follow each other, as one."""

        def union(field: str) -> frozenset[str]:
            return frozenset().union(*(getattr(part, field) for part in parts))

        terms = tuple(term for part in parts for term in part.terms)
        sets: dict[str, Any] = {
            name: union(name) for name in ("implied", "denied", "ended", "marks")
        }
        return replace(parts[0], end=parts[-1].end, terms=terms, **sets)

    def of_kind(self, *kinds: str) -> list[Term]:
        """Its terms of those kinds."""
        return [term for term in self.terms if term.kind in kinds]


def read_propositions(text: Text) -> list[Proposition]:
    """A text's clauses, each with the subject that it inherits. Pass it to `Text.read`."""
    propositions: list[Proposition] = []
    subject: tuple[Term, ...] = ()
    mentioned: tuple[Term, ...] = ()
    sentence = -1
    for clause in text.clauses:
        if clause.own.startswith(_THIRD_PERSON):
            subject = mentioned
        elif clause.sentence != sentence or _speaks_of_self(clause.own):
            subject = ()
        sentence = clause.sentence
        read = read_clause(text, clause, (clause.start, clause.end), inherited=subject)
        subject = read.about
        mentioned = subject or tuple(term for term in read.terms if term.is_being) or mentioned
        if read.terms:
            propositions.append(read)
    return propositions


def read_clause(
    text: Text,
    clause: Clause,
    span: Span,
    without: Sequence[Span] = (),
    inherited: tuple[Term, ...] = (),
) -> Proposition:
    """A stretch of a clause, leaving out the given spans."""
    start, end = span
    terms = terms_in(text, start, end, without)
    hits = GRAMMAR.scan(text.own[start:end], start)
    ignored = [*without, *((hit.start, hit.end) for hit in hits if hit.label == "idiom")]
    hits = [hit for hit in hits if not any(a <= hit.start < b for a, b in ignored)]
    ended = _reached(terms, hits, "ends_next", "ends_last") - _ENDINGS
    marks = frozenset(hit.label for hit in hits)
    return Proposition(
        start,
        end,
        tuple(terms),
        frozenset().union(*[term.implied for term in terms]),
        () if "joint" in marks else _subject(terms, text.folded, start) or inherited,
        _reached(terms, hits, "denial", "shunned") - ended,
        ended,
        marks,
        clause.asserted,
    )


def _speaks_of_self(own: str) -> bool:
    return own.removeprefix("and ").removeprefix("but ").removeprefix("so ").startswith(
        _FIRST_PERSON
    ) or ("我" in own[:4])


def _subject(terms: Sequence[Term], folded: str, start: int) -> tuple[Term, ...]:
    """A being that opens the clause, with its name: "my flatmate Jorunn", "我妈"."""
    for position, term in enumerate(terms):
        if term.is_being or (term.kind == "name" and term.text.endswith(TITLES)):
            lead = folded[start : term.start]
            if _AS_OBJECT.search(lead) or folded.startswith("给", term.end):
                return ()
            after = terms[position + 1 : position + 3]
            close = [
                t for t in after if t.start - term.end < 4 and (t.is_being or t.kind == "name")
            ]
            return (term, *close)
        # "Arthur's sister", "training partner"
        qualifies = term.text.isascii() and term.text.endswith(("'s", "ing")) and position == 0
        qualifies |= not term.text.isascii() and term.kind == "noun" and position < 2  # 隔壁床大姐
        if not qualifies and (term.kind not in _MODIFIERS or len(term.text) < 2):
            break
    return ()


def _reached(terms: Sequence[Term], hits: list[Hit], ahead: str, behind: str) -> frozenset[str]:
    """The keys of the terms within the reach of cues that look ahead or behind."""
    reached: set[str] = set()
    for hit in hits:
        if hit.label == ahead:
            stop = min(_turns(hits, after=hit.end), default=None)
            inside = [t for t in terms if t.end > hit.start and (stop is None or t.start < stop)]
            # The object may have gone first: 香菜我不吃.
            if inside and all(term.kind == "relation" for term in inside):
                inside += [term for term in terms if term.end <= hit.start and not term.is_being]
            reached.update(term.key for term in inside)
        elif hit.label == behind:
            before = [term for term in terms if term.start < hit.end]
            reached.update(term.key for term in (before[-2:] if behind == "shunned" else before))
    return frozenset(reached)


def _turns(hits: list[Hit], after: int) -> Iterable[int]:
    return (hit.start for hit in hits if hit.label == "turn" and hit.start > after)
