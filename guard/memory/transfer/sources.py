"""Tells by its content what a file or a folder is, and settles whom its memories are about."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from guard.errors import GuardError
from guard.files import read_text
from guard.memory.source import Calendar
from guard.memory.stored import EVERYONE, StoredMemory
from guard.memory.transfer import jasmine, memorycoreclaw, own
from guard.memory.transfer.incoming import Incoming

_SQLITE = b"SQLite format 3\0"


def read_source(
    source: str | os.PathLike[str] | Mapping[str, Any],
    calendar: Calendar,
    *,
    user: str | None,
    shared: bool,
) -> Incoming:
    """The memories in a file, a folder or an object that was already parsed."""
    if isinstance(source, str | os.PathLike):
        incoming = _read_path(Path(source).expanduser(), calendar)
    else:
        incoming = _recognise(source, calendar)
    if incoming.format == memorycoreclaw.FORMAT and user is None and not shared:
        raise GuardError(
            "MemoryCoreClaw does not say whom its memories are about: "
            "name the person with --user, or let every chat see them with --shared"
        )
    memories = [_placed(memory, user, shared) for memory in incoming.memories]
    incoming.warnings.extend(
        f"{memory.id} names {memory.name} but has no user ID, so no one's chat will recall it "
        "until it is given one, or shared"
        for memory in memories
        if memory.private and memory.user is None
    )
    return incoming._replace(memories=memories)


def _placed(memory: StoredMemory, user: str | None, shared: bool) -> StoredMemory:
    if user is not None and memory.owner == EVERYONE and memory.name is None:
        memory = memory.revised(user=user)
    return memory.revised(shared=True) if shared else memory


def _read_path(path: Path, calendar: Calendar) -> Incoming:
    try:
        data = _jasmine_folder(path) if path.is_dir() else _parsed(path)
    except OSError as error:
        raise GuardError(f"{error.filename or path}: {error.strerror}") from None
    try:
        return _recognise(data, calendar)
    except GuardError as error:
        raise GuardError(f"{path}: {error}") from None


def _jasmine_folder(folder: Path) -> dict[str, Any]:
    state, archive = folder / jasmine.STATE_FILE, folder / jasmine.ARCHIVE_FILE
    if not state.exists():
        raise GuardError(f"{folder} is no Jasmine folder: it has no {state.name}")
    archived = _parsed(archive).get("entries") if archive.exists() else []
    return _parsed(state) | {"archived": archived}


def _parsed(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        is_database = file.read(len(_SQLITE)) == _SQLITE
    try:
        data = memorycoreclaw.tables_in(path) if is_database else json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise GuardError(f"{path}: not JSON: {error}") from None
    if not isinstance(data, dict):
        raise GuardError(f"{path}: should hold one JSON object, not a {type(data).__name__}")
    return data


def _recognise(data: object, calendar: Calendar) -> Incoming:
    if isinstance(data, Mapping):
        if data.get("format") == own.FORMAT:
            return own.read_bundle(data)
        if "entries" in data:
            return jasmine.read_jasmine(data, calendar.moment())
        if "facts" in data:
            return memorycoreclaw.read_memorycoreclaw(data, calendar)
    raise GuardError("not an export of reply-guard, Jasmine or MemoryCoreClaw")
