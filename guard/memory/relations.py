"""Relations between entities. Each is a memory, with a memory's scope, decay and erasure."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from pydantic import Field

from guard.errors import validated
from guard.memory.admission import admit, dated, draft
from guard.memory.cards import Cards
from guard.memory.inference import Edge, infer_edges
from guard.memory.listing import Page
from guard.memory.relation_types import STANDARD, sentence, type_name
from guard.memory.scope import Viewer
from guard.memory.source import Source
from guard.memory.stored import Details, Relation, StoredMemory, Words
from guard.records import Record
from guard.text import fold

Edges = list[Edge]


class _Query(Record):
    entity: Words | None = None
    type: Words | None = None
    depth: int = Field(1, ge=1)
    min_confidence: float = Field(0, ge=0, le=1)


class Relations:
    """``store.relations``

    Given a ``user`` or a ``group``, a query sees what that chat may see; given neither, all.
    """

    standard: Mapping[str, str | None] = STANDARD
    """The standard names, each with its inverse."""

    def __init__(self, source: Source) -> None:
        self._source = source

    def add(
        self,
        subject: str,
        type: str,
        object: str,
        *,
        evidence: str = "",
        strength: float = 1.0,
        **details: Unpack[Details],
    ) -> StoredMemory:
        """Relate two entities. The same link again, or its inverse, merges."""
        link = {"subject": subject, "type": type, "object": object}
        relation = checked_relation({**link, "evidence": evidence, "strength": strength})
        new = draft(self._source.calendar, sentence(relation), details, relation=relation)
        return self._source.write(lambda edit: admit(edit, dated(edit.cards, new)).memory)

    def walk(
        self, entity: str, *, depth: int = 2, user: str | None = None, group: str | None = None
    ) -> Edges:
        """The relations within so many steps of an entity, in both directions, nearest first."""
        query = validated(_Query, {"entity": entity, "depth": depth})
        viewer = Viewer.of(self._source.settings, user, group)
        return self._source.read(lambda cards: _walk(cards, viewer, query))

    def infer(
        self,
        entity: str | None = None,
        *,
        min_confidence: float = 0.7,
        user: str | None = None,
        group: str | None = None,
    ) -> Edges:
        """What the stored relations suggest. These are never stored, so they back no claim."""
        query = validated(_Query, {"entity": entity, "min_confidence": min_confidence})
        if query.entity is None:
            stored = self.list(user=user, group=group)
        else:
            stored = self.walk(query.entity, user=user, group=group)
        return [
            edge
            for edge in infer_edges(stored)
            if edge.confidence >= query.min_confidence
            and (query.entity is None or fold(query.entity) in edge.ends)
        ]

    def list(
        self,
        entity: str | None = None,
        *,
        type: str | None = None,
        user: str | None = None,
        group: str | None = None,
        limit: int | None = None,
    ) -> Edges:
        """The stored relations, or those of one entity; by type, inverses are turned round."""
        query = validated(_Query, {"entity": entity, "type": type})
        viewer = Viewer.of(self._source.settings, user, group)
        folded = query.entity and fold(query.entity)
        edges = self._source.read(lambda cards: _edges(cards, viewer, folded))
        if query.type is not None:
            name = type_name(query.type)
            turned = (edge if edge.type == name else edge.inverse() for edge in edges)
            edges = [edge for edge in turned if edge and edge.type == name]
        return edges[: validated(Page, {"limit": limit}).limit]


def checked_relation(fields: Mapping[str, Any]) -> Relation:
    """A relation from a caller's or a file's fields, with its name in the standard spelling."""
    relation = validated(Relation, fields)
    return relation.model_copy(update={"type": type_name(relation.type)})


def _edges(cards: Cards, viewer: Viewer, entity: str | None) -> Edges:
    """The live relations in view; with an entity, those that touch it."""
    ends = "subject NOT NULL" if entity is None else "subject = ? OR object = ?"
    memories: Iterable[StoredMemory] = cards.select(
        f"card IN (SELECT card FROM cards WHERE {ends}) AND state = 'live' ORDER BY card",
        *([] if entity is None else [entity, entity]),
    )
    if viewer.user is not None or viewer.group is not None:
        memories = filter(viewer.sees, memories)
    return [
        Edge(id=memory.id, confidence=memory.confidence, **dict(memory.relation))
        for memory in memories
        if memory.relation
    ]


def _walk(cards: Cards, viewer: Viewer, query: _Query) -> Edges:
    found: dict[str | None, Edge] = {}
    frontier = [fold(query.entity or "")]
    reached = set(frontier)
    for step in range(1, query.depth + 1):
        edges = [edge for entity in frontier for edge in _edges(cards, viewer, entity)]
        for edge in edges:
            found.setdefault(edge.id, edge.model_copy(update={"depth": step}))
        frontier = sorted({end for edge in edges for end in edge.ends} - reached)
        reached.update(frontier)
        if not frontier:
            break
    return [*found.values()]
