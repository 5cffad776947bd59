"""One SQLite connection that threads share, with its migrations and its scrubbing."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from guard.activity.schema import MIGRATIONS
from guard.errors import GuardError
from guard.text import encodable

_PATIENCE = 30.0
"""Seconds to wait for another process."""


class Database:
    """The file at ``path`` or, without a path, the same tables in memory."""

    def __init__(self, path: Path | None, *, readonly: bool = False) -> None:
        self._name = str(path or "the activity in memory")
        self._lock = threading.RLock()
        with self._guarded():
            self._sql = sqlite3.connect(
                _address(path, readonly),
                uri=True,
                timeout=_PATIENCE,
                isolation_level=None,
                check_same_thread=False,
            )
        self._sql.row_factory = sqlite3.Row
        try:
            self._prepare(readonly)
        except BaseException:
            self._sql.close()
            raise

    def rows(self, query: str, parameters: Sequence[object] = ()) -> list[sqlite3.Row]:
        """All that a query returns."""
        with self._guarded():
            return self._sql.execute(query, parameters).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that no other thread or process writes beside."""
        with self._guarded():
            self._sql.execute("BEGIN IMMEDIATE")
            with self._sql:
                yield self._sql

    def scrub(self) -> None:
        """Leave no byte of deleted rows in the file or in its write-ahead log."""
        self.rows("VACUUM")
        deadline = time.monotonic() + _PATIENCE
        # A checkpoint that a reader holds up says so in its first column; it does not raise.
        while self.rows("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            if time.monotonic() > deadline:
                raise GuardError(f"{self._name}: another program keeps reading it; try again")
            time.sleep(0.02)

    def close(self) -> None:
        """Let go of the file."""
        with self._lock:
            self._sql.close()

    def _prepare(self, readonly: bool) -> None:
        outdated = self._version() < len(MIGRATIONS)
        if readonly:
            if outdated:
                raise GuardError(f"{self._name} has an older format; open it once for writing")
            self.rows("PRAGMA query_only = ON")
            return
        self._use_write_ahead_log()
        for pragma in ("synchronous = NORMAL", "secure_delete = ON", "foreign_keys = ON"):
            self.rows(f"PRAGMA {pragma}")
        if outdated:
            self._migrate()

    def _version(self) -> int:
        version: int = self.rows("PRAGMA user_version")[0][0]
        if version > len(MIGRATIONS):
            raise GuardError(
                f"{self._name} has format {version}, newer than this reply-guard reads "
                f"({len(MIGRATIONS)}); upgrade reply-guard"
            )
        return version

    def _use_write_ahead_log(self) -> None:
        # When two processes make this switch at once, SQLite fails one rather than wait.
        deadline = time.monotonic() + _PATIENCE
        with self._guarded():
            while True:
                try:
                    self._sql.execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def _migrate(self) -> None:
        with self.writing() as sql:
            # Read again under the lock: another process may have been quicker.
            for step in MIGRATIONS[self._version() :]:
                for statement in step.split(";\n"):
                    sql.execute(statement)
            sql.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                damaged = getattr(error, "sqlite_errorname", "") in (
                    "SQLITE_CORRUPT",
                    "SQLITE_NOTADB",
                )
                advice = ". Move it away to start a new one; memories are not in it"
                raise GuardError(f"{self._name}: {error}{advice if damaged else ''}") from error


def to_json(data: Any) -> str:
    """JSON that SQLite can hold, with text left readable."""
    return encodable(json.dumps(data, ensure_ascii=False, default=str))


def _address(path: Path | None, readonly: bool) -> str:
    if path is None:
        return ":memory:"
    uri = path.resolve().as_uri()
    if not readonly:
        return uri
    if path.with_name(f"{path.name}-wal").exists():
        return f"{uri}?mode=ro"
    # With no log there yet, "ro" would make one and could not remove it again.
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return f"{uri}?mode=rw" if writable else f"{uri}?immutable=1"
