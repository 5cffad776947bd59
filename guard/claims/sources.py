"""What claims are held against, and whom each source is about."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Literal, NamedTuple

from guard.claims.propositions import Proposition, read_propositions
from guard.claims.terms import Term
from guard.text import Text, values

SourceKind = Literal["memory", "message", "document", "setting"]

# Kinds whose members look alike and are not: 上海 and 海口, 表姐 and 姐姐.
_EXACT = frozenset("place kin sign year language colour season instrument animal value".split())
_DONE = re.compile(r"[了过]|[a-z]{2}ed\b|\b(?:went|got|took|made|saw|won|lost|bought|back from)\b")


class Person(NamedTuple):
    """Someone, as far as they are identified. With neither field: whoever is being answered."""

    user: str | None = None
    name: str | None = None

    def may_be(self, other: "Person") -> bool:
        """Whether nothing tells the two apart. An ID outranks a name."""
        if self.user and other.user:
            return self.user == other.user
        return not (self.name and other.name) or self.name == other.name


@dataclass(frozen=True, slots=True, eq=False)
class Source:
    """A text that may back a claim."""

    text: Text
    kind: SourceKind = "memory"
    """A ``setting`` is a system prompt or a tool's result."""
    person: Person | None = None
    """Whom it is about, or who said it; `None` if it may be about anyone."""
    id: str | None = None
    superseded_by: str | None = None
    private: bool = False
    """The chat may not be told of it."""
    at: datetime | None = None
    order: int = 0
    """Messages count up from 1; what is remembered comes before them all."""
    origin: object = None
    """The caller's own record."""

    @property
    def superseded(self) -> bool:
        """Whether something has taken its place."""
        return self.superseded_by is not None

    def succeeds(self, old: "Source") -> bool:
        """Whether this is what took an old source's place."""
        return old.superseded and self.id == old.superseded_by

    @property
    def gist(self) -> "Gist":
        """What it says."""
        return self.text.read(Gist)


class Gist:
    """All that a text says, in the forms that make it quick to ask of."""

    def __init__(self, text: Text) -> None:
        self.folded = text.folded
        self.language = text.language
        self.propositions: list[Proposition] = text.read(read_propositions)
        self.terms = [term for read in self.propositions for term in read.terms]
        self.keys = frozenset(term.key for term in self.terms)
        self.implied = frozenset().union(*[read.implied for read in self.propositions])
        self.values = [term.value for term in self.terms if term.value]
        self.names = [term.text for term in self.terms if term.kind == "name"]
        self.roots = frozenset(root for term in self.terms for root in roots(term))
        # Data from a tool, or a third language: it may say anything.
        unknown = (
            len(self.terms) > 3 and all(t.is_open for t in self.terms) and text.folded.isascii()
        )
        self.opaque = unknown or text.language == "other" or '":' in text.folded
        past = any("past" in read.marks for read in self.propositions)
        self.looks_back = past or bool(_DONE.search(self.folded))

    def backs(self, term: Term, now: datetime | None = None, at: datetime | None = None) -> float:
        """How far it accounts for a term: 1 for the same or a kind of it, less for the like."""
        if term.value:
            outcome = values.agreement(term.value, self.values, now, at) if self.values else None
            return 1.0 if outcome == "same" else 0.4 if outcome == "unclear" else 0.0
        if term.key in self.implied:
            return 1.0
        if term.text[0] > "\x7f" and term.text in self.folded:
            return 1.0 if len(term.text) > 1 or term.is_open else 0.5
        if term.kind == "name" and len(term.text) > 3 and not term.text.isascii():
            return 0.0  # A title is right or wrong as a whole.
        if term.kind == "kin" and self._chains_kin():
            return 0.5
        if term.is_open or term.kind not in _EXACT:
            ours = roots(term)
            if ours and 2 * len(self.roots.intersection(ours)) >= len(ours):
                return 0.6
        broader = self.keys & term.implied
        if term.kind == "name" or not broader:
            return 0.0
        if term.is_being and any(broader & read.denied for read in self.propositions):
            return 0.0  # "No pets" backs no dog.
        # It has only something broader. That is no help if it names another of the sort.
        others = (t for t in self.terms if t.kind == term.kind and t.key not in term.implied)
        return 0.0 if any(broader & other.implied for other in others) else 0.5

    def _chains_kin(self) -> bool:
        """Whether it names a relative's relative, who has a word of their own: 爸爸的妹妹."""
        return any(
            a.kind == b.kind == "kin" and self.folded.endswith(("的", "'s "), a.start, b.start)
            for a, b in pairwise(self.terms)
        )


def roots(term: Term) -> str | list[str]:
    """What related words share: the characters of a Chinese one, the start of an English one."""
    if term.value or term.weight < 0.2:
        return ""
    return term.text if term.text[0] > "\x7f" else [word[:4] for word in term.text.split()]
