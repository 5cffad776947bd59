"""What claims are held against, and whom each source is about."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Literal, NamedTuple

from guard.claims.propositions import Proposition, read_propositions
from guard.claims.terms import Term
from guard.text import Text, values

SourceKind = Literal["memory", "message", "document", "setting"]

_RECENT = 24  # So many sources are simply read through; older ones are found by their keys.
_LATEST_A_KEY = 4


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
    superseded: bool = False
    private: bool = False
    """The chat may not be told of it."""
    at: datetime | None = None
    order: int = 0
    """Messages count up from 1; what is remembered comes before them all."""
    origin: object = None
    """The caller's own record."""

    @property
    def gist(self) -> "Gist":
        """What it says."""
        return self.text.read(Gist)


class Gist:
    """All that a text says, in the forms that make it quick to ask of."""

    def __init__(self, text: Text) -> None:
        self.folded = text.folded
        self.chinese = text.language == "zh"
        self.propositions: list[Proposition] = text.read(read_propositions)
        self.terms = [term for read in self.propositions for term in read.terms]
        self.keys = frozenset(term.key for term in self.terms)
        self.implied = frozenset().union(*[read.implied for read in self.propositions])
        self.values = [term.value for term in self.terms if term.value]
        self.names = [term.text for term in self.terms if term.kind == "name"]
        self.roots = frozenset(root for term in self.terms for root in roots(term))
        self.ends = any(read.ended for read in self.propositions)

    def backs(self, term: Term, now: datetime | None = None, at: datetime | None = None) -> float:
        """How far it accounts for a term: 1 for the same or a kind of it, less for the like."""
        if term.value:
            return float(values.agreement(term.value, self.values, now, at) == "same")
        if term.key in self.implied:
            return 1.0
        if term.text[0] > "\x7f" and term.text in self.folded:
            return 1.0 if len(term.text) > 1 or term.is_open else 0.5
        if term.is_open or term.kind not in _EXACT:
            ours = roots(term)
            if ours and 2 * len(self.roots.intersection(ours)) >= len(ours):
                return 0.6
        return 0.0 if term.kind == "name" or self.keys.isdisjoint(term.implied) else 0.5


# Kinds whose members look alike and are not: 上海 and 海口, 表姐 and 姐姐.
_EXACT = frozenset("place kin sign year language colour season instrument animal value".split())


def roots(term: Term) -> str | list[str]:
    """What related words share: the characters of a Chinese one, the start of an English one."""
    if term.value or term.weight < 0.2:
        return ""
    return term.text if term.text[0] > "\x7f" else [term.text[:4]]


class Archive:
    """Sources in order, of which those that bear on a claim are found in constant time."""

    def __init__(self) -> None:
        self._sources: list[Source] = []
        self._posted = 0
        self._postings: dict[str, dict[Person | None, list[Source]]] = defaultdict(dict)

    def __len__(self) -> int:
        return len(self._sources)

    def add(self, source: Source) -> None:
        """Take in the newest source. It is read only when a claim calls for it."""
        self._sources.append(source)

    @property
    def recent(self) -> list[Source]:
        """The latest sources, oldest first."""
        return self._sources[-_RECENT:]

    def older(self, keys: Iterable[str]) -> list[Source]:
        """Of those before `recent`, each person's latest with any of the keys."""
        self._post()
        found = {
            source: None
            for key in keys
            for sources in self._postings.get(key, {}).values()
            for source in islice(reversed(sources), _LATEST_A_KEY)
        }
        return sorted(found, key=lambda source: source.order)

    def _post(self) -> None:
        start, end = self._posted, max(0, len(self._sources) - _RECENT)
        for source in self._sources[start:end]:
            for key in source.gist.implied:
                self._postings[key].setdefault(source.person, []).append(source)
        self._posted = end
