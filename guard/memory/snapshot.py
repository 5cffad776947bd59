"""A folder that is only looked at, through cards of one's own."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path

from guard.errors import GuardError
from guard.memory import cards as cards_file
from guard.memory.cards import Cards, scratch_cards
from guard.memory.erasure import Forgotten, being_forgotten
from guard.memory.folder import writable
from guard.memory.journal import Position
from guard.memory.source import Calendar, Edit, Result, Source, replay, transaction
from guard.settings import Settings


class Snapshot(Source):
    """Follows the journal up to a given time, or as it grows, with no lock and no write."""

    def __init__(
        self, path: Path, settings: Settings, calendar: Calendar, until: datetime | None
    ) -> None:
        super().__init__(path, settings, calendar)
        self.until = until
        with self._turn():
            if not self.journal.path.is_file():
                raise GuardError(f"{path} is no guard folder: it has no {self.journal.path.name}")
            self.journal.start()
            copy = _copy_of(path / cards_file.FILE_NAME) if until is None else None
            self._cards = copy or scratch_cards()

    def seek(self, until: datetime) -> None:
        """Stand at another time."""
        with self._turn():
            if self.until is None or until < self.until:
                self._cards.position = Position()
            self.until = until

    def read(self, query: Callable[[Cards], Result]) -> Result:
        return self.exclusively(query)

    def write(self, decide: Callable[[Edit], Result], *, sync: bool = True) -> Result:
        return writable(self).write(decide, sync=sync)

    def exclusively(self, act: Callable[[Cards], Result]) -> Result:
        with self._turn():
            with transaction(self._cards):
                replay(self.journal, self._cards, self.until)
                if (user := being_forgotten(self.path)) is not None:
                    Forgotten(user, [self.journal]).erase_from(self._cards)
            return act(self._cards)

    def _release(self) -> None:
        self._cards.db.close()


def _copy_of(path: Path) -> Cards | None:
    """A copy of the folder's cards, which saves a replay; `None` if they cannot be trusted."""
    # Without a log nobody has them open, and only `immutable` keeps SQLite from making one.
    at_rest = not Path(f"{path}-wal").exists()
    address = f"{path.resolve().as_uri()}?{'immutable=1' if at_rest else 'mode=ro'}"
    copy = Cards(sqlite3.connect("", isolation_level=None, check_same_thread=False))
    try:
        modified = path.stat().st_mtime_ns
        with closing(sqlite3.connect(address, uri=True)) as original:
            original.backup(copy.db)
        steady = not at_rest or path.stat().st_mtime_ns == modified
        current = copy.value("PRAGMA user_version") == cards_file.VERSION
        if steady and current and copy.value("PRAGMA quick_check(1)") == "ok":
            return copy
    except (OSError, sqlite3.Error):
        pass  # The journal has it all.
    copy.db.close()
    return None
