"""Reads Jasmine's ``jasmine.json``, ``_archive.json`` and bundles."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic import Field

from guard.errors import validated
from guard.memory.decay import CURVES
from guard.memory.stored import RETRACTED, Key, StoredMemory, Words
from guard.memory.transfer.incoming import Incoming, Row, clamp, origin

STATE_FILE = "jasmine.json"
ARCHIVE_FILE = "_archive.json"

_KINDS = {str(kind): kind for kind in CURVES} | {"work": "event", "sticker": "meme"}
_STATUSES = {
    **dict.fromkeys(("done", "completed", "fulfilled", "kept", "closed"), "done"),
    **dict.fromkeys(("cancelled", "canceled"), "cancelled"),
}


class _Entry(Row):
    id: Key
    text: Words | None = None
    kind: str = "fact"
    who: Key | None = None
    qq: Key | None = None
    group: Key | None = None
    weight: float = Field(6, allow_inf_nan=False)
    level: int = 0
    hits: int = 0
    source: str = "user"
    status: str = "open"
    at: datetime | None = None
    last_active_day: int | None = Field(None, alias="lastActiveDay")
    message_id: Key | None = Field(None, alias="messageId")
    superseded_by: Key | None = Field(None, alias="supersededBy")
    week: str = Field("", alias="weekSummaryFor")


class _Meta(Row):
    active_days: int | None = Field(None, alias="activeDays")


class _State(Row):
    meta: _Meta = Field(default_factory=lambda: _Meta.model_validate({}))
    entries: list[_Entry]
    archived: list[_Entry] = []


def read_jasmine(data: Mapping[str, Any], now: datetime) -> Incoming:
    """The entries of a state file or a bundle, each as idle as Jasmine had it."""
    state = validated(_State, data)
    incoming = Incoming("jasmine", [], [])
    if (active_days := state.meta.active_days) is None:
        active_days = max((entry.last_active_day or 0 for entry in state.entries), default=0)
        incoming.warnings.append(
            "meta.activeDays is missing; idle days count from the latest entry"
        )
    for archived, entries in ((False, state.entries), (True, state.archived)):
        for entry in entries:
            if entry.text is None:
                incoming.warnings.append(f"{entry.id} has no text, and is left out")
                continue
            if entry.kind not in _KINDS:
                incoming.warnings.append(
                    f"{entry.id} has the kind {entry.kind!r}; it is a fact now"
                )
            fields = _fields(entry, active_days, now) | {"archived": archived}
            incoming.memories.append(validated(StoredMemory, fields, within=entry.id))
    return incoming


def _fields(entry: _Entry, active_days: int, now: datetime) -> dict[str, Any]:
    last_active_day = active_days if entry.last_active_day is None else entry.last_active_day
    status = entry.status.lower()
    return {
        "id": entry.id,
        "text": entry.text,
        "kind": _KINDS.get(entry.kind, "fact"),
        "user": entry.qq,
        "name": entry.who,
        "group": entry.group,
        "source": origin(entry.source),
        "at": entry.at or now,
        "weight": clamp(entry.weight),
        "level": clamp(entry.level, 0, 3),
        "hits": max(0, entry.hits),
        "idle_days": max(0, active_days - last_active_day),
        "message_id": entry.message_id,
        "superseded_by": entry.superseded_by or (RETRACTED if status == "superseded" else None),
        "week": entry.week if re.fullmatch(r"\d{4}-W\d\d", entry.week) else None,
        "promise": {"status": _STATUSES.get(status, "open")},
    }
