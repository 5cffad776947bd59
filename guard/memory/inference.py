"""Edges of the graph, and the guesses that stored ones allow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Self

from guard.memory.relation_types import STANDARD, readings
from guard.records import Record
from guard.text import fold

_IMPLIED = {"manages": ("works_at", 0.9), "leads": ("works_at", 0.9), "serves": ("knows", 0.85)}
_CHAINED = {"located_in": 0.9, "part_of": 0.9, "before": 0.9, "depends_on": 0.7}
_COLLEAGUES = 0.75
_PERSONAL = {"friend_of", "family_of", "partner_of", "colleague_of", "reports_to", "knows"}


class Edge(Record):
    """A relation, stored or inferred."""

    subject: str
    type: str
    object: str
    id: str | None = None
    """The memory that holds it; `None` if it is inferred."""
    evidence: str = ""
    strength: float = 1.0
    confidence: float = 1.0
    because: tuple[str, ...] = ()
    """The IDs of the stored relations from which it is inferred."""
    depth: int | None = None
    """In a walk, how many steps from the start it lies."""

    @property
    def ends(self) -> tuple[str, str]:
        """Its two entities, folded, as they are compared."""
        return fold(self.subject), fold(self.object)

    def inverse(self) -> Self | None:
        """The same link read backwards, if its name has an inverse."""
        turned = {"subject": self.object, "type": STANDARD.get(self.type), "object": self.subject}
        return self.model_copy(update=turned) if turned["type"] else None


def infer_edges(stored: Sequence[Edge]) -> list[Edge]:
    """What follows in one step and is not stored already, surest first."""
    both_ways = [*stored, *filter(None, (edge.inverse() for edge in stored))]
    guesses = [*_implied(both_ways), *_colleagues(both_ways), *_chained(both_ways)]
    known = {key for edge in stored for key in readings(edge.subject, edge.type, edge.object)}
    inferred = []
    for guess in sorted(guesses, key=lambda edge: -edge.confidence):
        keys = readings(guess.subject, guess.type, guess.object)
        if known.isdisjoint(keys) and len(set(guess.ends)) == 2:
            known |= keys
            inferred.append(guess)
    return inferred


def _guess(subject: str, name: str, object_: str, confidence: float, *grounds: Edge) -> Edge:
    """A guess is no surer than the least sure of its grounds allows."""
    return Edge(
        subject=subject,
        type=name,
        object=object_,
        confidence=round(confidence * min(edge.confidence for edge in grounds), 4),
        because=tuple(edge.id for edge in grounds if edge.id),
    )


def _implied(edges: Sequence[Edge]) -> Iterator[Edge]:
    # Who manages a shop works there; who manages a person does not.
    people = {end for edge in edges if edge.type in _PERSONAL for end in edge.ends}
    people |= {edge.ends[0] for edge in edges if edge.type == "works_at"}
    for edge in edges:
        if edge.type in _IMPLIED:
            name, confidence = _IMPLIED[edge.type]
            if name != "works_at" or edge.ends[1] not in people:
                yield _guess(edge.subject, name, edge.object, confidence, edge)


def _colleagues(edges: Sequence[Edge]) -> Iterator[Edge]:
    staff = defaultdict(list)
    for edge in edges:
        if edge.type == "works_at":
            staff[edge.ends[1]].append(edge)
    for jobs in staff.values():
        for one, other in combinations(jobs, 2):
            yield _guess(one.subject, "colleague_of", other.subject, _COLLEAGUES, one, other)


def _chained(edges: Sequence[Edge]) -> Iterator[Edge]:
    links = [edge for edge in edges if edge.type in _CHAINED]
    onward = defaultdict(list)
    for edge in links:
        onward[edge.ends[0], edge.type].append(edge)
    for first in links:
        for then in onward[first.ends[1], first.type]:
            yield _guess(first.subject, first.type, then.object, _CHAINED[first.type], first, then)
