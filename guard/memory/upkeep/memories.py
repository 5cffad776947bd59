"""A store, as the compressor's shelf. Only events and memes are ever changed."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock

from guard.memory.disk import replace_file
from guard.memory.erasure import BACKUPS
from guard.memory.store import Store
from guard.memory.stored import StoredMemory
from guard.memory.upkeep.report import Report, Row
from guard.memory.upkeep.shelf import Entry, Mode, choose_run

LOCK_NAME = "upkeep.lock"

_SHORTENED = "shortened"
_CHANGES = ".changes.json"  # Beside each backup: the IDs, with a checksum of what each became.


class Memories:
    """The live memories of a store. Their idle days are active days, as for decay."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._backups = store.folder / BACKUPS

    def entries(self) -> Iterator[Entry]:
        for memory in self._store.memories():
            whole = "shortened already" * (_SHORTENED in memory.tags)
            yield Entry(memory.id, memory.text, memory.idle_days, _protection(memory), whole)

    def dressed(self, entry: Entry, shortened: str, mode: Mode) -> str:
        return shortened  # A memory names its source in fields of its own.

    def locked(self) -> AbstractContextManager[object]:
        return FileLock(self._store.folder / LOCK_NAME)

    def change(self, rows: Sequence[Row]) -> str:
        name = self._store.backups.create("compress")
        with replace_file(self._changes(name)) as file:
            file.write(json.dumps({row.name: _checksum(row.text) for row in rows}).encode())
        for row in rows:
            memory = self._store.get(row.name)
            if memory is None or len(memory.text) != row.before:
                continue  # Somebody changed it while the plan was being made.
            if row.text is None:
                self._store.remove(memory.id)
            else:
                self._store.update(memory.id, row.text, tags=[*memory.tags, _SHORTENED])
        return name

    def rollback(self, backup: str | None, *, apply: bool) -> Report:
        runs = [name for name in self._store.backups.list() if self._changes(name).exists()]
        name = choose_run(runs, backup, self._store.folder)
        rows = [
            Row(name=memory_id, action="restore")
            if _checksum(getattr(self._store.get(memory_id), "text", None)) == became
            else Row(name=memory_id, reason="restored or edited since")
            for memory_id, became in json.loads(self._changes(name).read_bytes()).items()
        ]
        report = Report(rows=tuple(rows), applied=apply, backup=name)
        if apply:
            self._store.backups.restore(name, ids=[row.name for row in report.changes])
        return report

    def _changes(self, backup: str) -> Path:
        return self._backups / f"{backup}{_CHANGES}"


def _protection(memory: StoredMemory) -> str:
    if memory.core:
        return "a core memory"
    if memory.kind not in ("event", "meme") or memory.family != "plain" or memory.week:
        return "neither a plain event nor a meme"
    return ""


def _checksum(text: str | None) -> int | None:
    return None if text is None else zlib.crc32(text.encode())
