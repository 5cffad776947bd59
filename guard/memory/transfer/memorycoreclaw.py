"""Reads MemoryCoreClaw's JSON export and its SQLite file."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, FiniteFloat

from guard.errors import GuardError, validated
from guard.memory.lessons import in_words
from guard.memory.relation_types import sentence
from guard.memory.relations import checked_relation
from guard.memory.source import Calendar
from guard.memory.stored import RETRACTED, Lesson, StoredMemory, derived_id
from guard.memory.transfer.incoming import Incoming, Row, clamp, origin

FORMAT = "memorycoreclaw"

_KINDS = {"identity": "person", "preference": "preference", "milestone": "event", "event": "event"}


def _list_in(value: Any) -> Any:
    """A list that was stored as JSON, or joined with commas."""
    if not isinstance(value, str):
        return value
    try:
        items = json.loads(value)
    except ValueError:
        items = None
    if not isinstance(items, list):
        items = value.split(",")
    return [text for item in items if (text := str(item).strip())]


def _utc_unless_local(value: Any) -> Any:
    """SQLite's own stamps, which have a space, are UTC. Python's, with a T, are local."""
    if isinstance(value, str) and " " in value.strip():
        stamp = datetime.fromisoformat(value.strip())
        return stamp.replace(tzinfo=stamp.tzinfo or UTC)
    return value


_Strings = Annotated[list[str], BeforeValidator(_list_in)]
_Share = Annotated[FiniteFloat, AfterValidator(lambda value: clamp(value, 0, 1))]


class _Item(Row):
    id: int
    created_at: Annotated[datetime, BeforeValidator(_utc_unless_local)] | None = None
    importance: _Share = 0.5
    category: str = "general"
    tags: _Strings = []
    access_count: int = 0
    source: str = "user"
    source_confidence: _Share = 1.0


class _Fact(_Item):
    content: str = ""
    emotion: str = "neutral"
    status: str = "active"
    superseded_by: int | None = None


class _Experience(_Item):
    action: str = ""
    context: str = ""
    outcome: str = "neutral"
    insight: str = ""


class _Relation(_Item):
    from_entity: str = ""
    relation_type: str = "related_to"
    to_entity: str = ""
    weight: FiniteFloat = 1.0
    evidence: str = ""


class _Context(Row):
    id: int
    location: str | None = None
    people: _Strings = []
    emotion: str | None = None
    activity: str | None = None
    channel: str | None = None


class _Binding(Row):
    memory_type: str
    memory_id: int
    context_id: int


class _Tables(Row):
    facts: list[_Fact] = []
    experiences: list[_Experience] = []
    relations: list[_Relation] = []
    contexts: list[_Context] = []
    memory_context_bindings: list[_Binding] = []


def tables_in(path: Path) -> dict[str, Any]:
    """The rows of a database, in the shape of the JSON export. The file is left untouched."""
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as db:
            db.row_factory = sqlite3.Row
            present = {row["name"] for row in db.execute("SELECT name FROM sqlite_master")}
            return {
                table: [dict(row) for row in db.execute(f"SELECT * FROM {table}")]
                for table in _Tables.model_fields.keys() & present
            }
    except sqlite3.Error as error:
        raise GuardError(f"{path}: {error}") from None


def read_memorycoreclaw(data: Mapping[str, Any], calendar: Calendar) -> Incoming:
    """Facts, lessons and relations, with the contexts that they are bound to."""
    tables = validated(_Tables, data)
    contexts = _bound_contexts(tables)
    incoming = Incoming(FORMAT, [], [])
    for table, item, own in _items(tables):
        if not own:
            incoming.warnings.append(f"{table} {item.id} is blank, and is left out")
            continue
        fields = {
            "id": _id_of(table, item),
            "at": calendar.moment(item.created_at),
            "weight": clamp(round(item.importance * 10, 2)),
            "tags": item.tags + ([] if item.category == "general" else [item.category]),
            "hits": max(0, item.access_count),
            "source": origin(item.source),
            "confidence": item.source_confidence,
            "context": contexts.get((table, item.id)),
        }
        incoming.memories.append(validated(StoredMemory, fields | own, within=f"{table} {item.id}"))
    return incoming


def _items(tables: _Tables) -> Iterator[tuple[str, _Item, dict[str, Any]]]:
    """Each row with its table's name and the fields that are its own; none if it is blank."""
    successors = {fact.id: _id_of("fact", fact) for fact in tables.facts}
    for fact in tables.facts:
        yield "fact", fact, _fact(fact, successors) if fact.content else {}
    for lesson in tables.experiences:
        yield "experience", lesson, _lesson(lesson) if lesson.action else {}
    for link in tables.relations:
        yield "relation", link, _relation(link) if link.from_entity and link.to_entity else {}


def _id_of(table: str, item: _Item) -> str:
    """The same row gets the same ID each time, so that importing twice adds nothing."""
    words = [getattr(item, name, "") for name in ("content", "action", "from_entity", "to_entity")]
    return derived_id(table, item.id, item.created_at, *words)


def _fact(fact: _Fact, successors: Mapping[int, str]) -> dict[str, Any]:
    outdated = fact.status != "active" or fact.superseded_by is not None
    return {
        "text": fact.content,
        "kind": _KINDS.get(fact.category, "fact"),
        "emotion": None if fact.emotion == "neutral" else fact.emotion,
        "superseded_by": successors.get(fact.superseded_by or -1, RETRACTED) if outdated else None,
    }


def _lesson(row: _Experience) -> dict[str, Any]:
    outcome = row.outcome if row.outcome in ("positive", "negative") else "neutral"
    parts = row.model_dump(include={"action", "context", "insight"})
    lesson = validated(Lesson, parts | {"outcome": outcome})
    return {"text": in_words(lesson), "lesson": lesson}


def _relation(row: _Relation) -> dict[str, Any]:
    link = {"subject": row.from_entity, "type": row.relation_type, "object": row.to_entity}
    relation = checked_relation(
        link | {"strength": clamp(row.weight, 0, 2), "evidence": row.evidence}
    )
    return {"text": sentence(relation), "relation": relation}


def _bound_contexts(tables: _Tables) -> dict[tuple[str, int], dict[str, Any]]:
    """Of several contexts that a memory was bound to, the last."""
    contexts = {
        context.id: {"place": context.location, **context.model_dump(exclude={"id", "location"})}
        for context in tables.contexts
    }
    return {
        (binding.memory_type, binding.memory_id): contexts[binding.context_id]
        for binding in tables.memory_context_bindings
        if binding.context_id in contexts
    }
