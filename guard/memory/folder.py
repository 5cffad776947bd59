"""A folder that threads and processes write to side by side."""

import sqlite3
from collections.abc import Callable
from functools import reduce
from pathlib import Path

from filelock import FileLock, Timeout

from guard.errors import GuardError
from guard.memory import cards as cards_file
from guard.memory.cards import Cards
from guard.memory.erasure import finish_forgetting, is_forgetting
from guard.memory.journal import Position
from guard.memory.source import Calendar, Edit, Result, Source, log, replay, transaction
from guard.settings import Settings

_LOCK_NAME = "journal.lock"
_LOCK_SECONDS = 600  # Another process may be rebuilding.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Folder(Source):
    """Writes go to the journal under a lock. Reads take the lock only to catch the cards up."""

    def __init__(self, path: Path, settings: Settings, calendar: Calendar) -> None:
        super().__init__(path, settings, calendar)
        self._cards_path = path / cards_file.FILE_NAME
        self._cards: Cards | None = None
        self._inode: int | None = None
        with self._turn():
            if path.is_file():
                raise GuardError(f"{path} is a file, not a folder")
            if self.journal.path.exists():
                self.journal.start()  # Refuses a newer format before anything is touched.
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = FileLock(path / _LOCK_NAME, thread_local=False)
        self.exclusively(lambda cards: None)

    def read(self, query: Callable[[Cards], Result]) -> Result:
        with self._turn():
            try:
                if cards := self._open_cards():
                    with transaction(cards, "DEFERRED"):
                        if self.journal.unread(cards.position) == 0:
                            return query(cards)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            return self.exclusively(query)

    def write(self, decide: Callable[[Edit], Result], *, sync: bool = True) -> Result:
        def keep(cards: Cards) -> Result:
            before, edit = cards.position, Edit(cards, self.calendar.moment())
            try:
                with transaction(cards):
                    result = decide(edit)
                    if edit.lines:
                        cards.position = reduce(Position.after, edit.lines, before)
                        self.journal.append(edit.lines, sync=sync)
            except Exception:
                self.journal.cut(before)  # A call that failed leaves nothing behind.
                raise
            return result

        return self.exclusively(keep)

    def exclusively(self, act: Callable[[Cards], Result]) -> Result:
        with self._turn():
            try:
                self._lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.002)
            except Timeout:
                raise GuardError(f"{self.path} has been locked for too long") from None
            try:
                return act(self._caught_up())
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                log.warning("%s: %s; rebuilding it from the journal", self._cards_path, error)
                self._discard_cards()
                return act(self._caught_up())
            finally:
                self._lock.release()

    def rebuild(self) -> None:
        """Make the cards anew from the journal."""

        def afresh(cards: Cards) -> None:
            if (verdict := cards.value("PRAGMA integrity_check(1)")) != "ok":
                log.warning("%s: %s", self._cards_path, verdict)
                self._discard_cards()
                self._caught_up()
                return
            with transaction(cards):  # In place, as other processes have the file open.
                cards.position = Position()
                replay(self.journal, cards)

        self.exclusively(afresh)

    def _release(self) -> None:
        if self._cards is not None:
            self._cards.db.close()
            self._cards = None

    def _caught_up(self) -> Cards:
        if not self.journal.path.exists():
            self._begin_journal()
        cards = self._open_cards() or self._connect()
        if (unread := self.journal.unread(cards.position)) != 0:
            self.journal.mend(self.journal.start() if unread is None else cards.position)
            with transaction(cards):
                replay(self.journal, cards)
        if is_forgetting(self.path):
            finish_forgetting(self.journal, cards)
        return cards

    def _begin_journal(self) -> None:
        if self._cards_path.exists():
            raise GuardError(
                f"{self.journal.path} is missing. Put it back from a backup, "
                f"or delete {cards_file.FILE_NAME} to start with no memories"
            )
        self.journal.write([])

    def _open_cards(self) -> Cards | None:
        """The connection, unless its file has been deleted or replaced."""
        try:
            return self._cards if self._cards_path.stat().st_ino == self._inode else None
        except FileNotFoundError:
            return None

    def _connect(self) -> Cards:
        self._release()
        if not self._cards_path.exists():
            self._discard_cards()  # A log left by deleted cards must not be applied to new ones.
        db = sqlite3.connect(
            self._cards_path, timeout=30, isolation_level=None, check_same_thread=False
        )
        cards = self._cards = Cards(db)
        self._inode = None
        db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        if not cards.value("SELECT count(*) FROM sqlite_master"):
            cards.create()
        elif cards.value("PRAGMA user_version") != cards_file.VERSION:
            self._discard_cards()
            return self._connect()
        self._inode = self._cards_path.stat().st_ino
        return cards

    def _discard_cards(self) -> None:
        self._release()
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._cards_path}{suffix}").unlink(missing_ok=True)


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether SQLite found the file itself at fault: corrupt, no database, or lacking a table."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def writable(source: Source) -> Folder:
    """The source, which must not be read-only."""
    if not isinstance(source, Folder):
        raise GuardError(f"the store at {source.path} was opened read-only")
    return source
