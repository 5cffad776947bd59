"""Our own bundle: every memory as the journal has it, with idle days in place of day counts."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from guard.errors import GuardError, validated
from guard.memory.stored import StoredMemory
from guard.memory.transfer.incoming import Incoming
from guard.records import Record

FORMAT = "reply-guard/export"
VERSION = 1


class _Header(Record):
    version: int


class _Bundle(Record):
    memories: list[StoredMemory]


def bundle(memories: Iterable[StoredMemory], now: datetime) -> dict[str, Any]:
    """Memories as one JSON object."""
    records = [memory.record() | {"idle_days": memory.idle_days} for memory in memories]
    for record in records:
        record.pop("last_active_day", None)  # It counts the days of this folder alone.
    return {"format": FORMAT, "version": VERSION, "at": now.isoformat(), "memories": records}


def read_bundle(data: Mapping[str, Any]) -> Incoming:
    """The memories in a bundle."""
    if (version := validated(_Header, data).version) > VERSION:
        raise GuardError(f"the export has format {version}; upgrade reply-guard to read it")
    return Incoming("reply-guard", validated(_Bundle, data).memories, [])
