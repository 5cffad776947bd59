"""Copies of the journal, kept inside the folder so that `forget` reaches them."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC
from itertools import count
from pathlib import Path

from guard.errors import GuardError, unknown
from guard.memory.cards import Cards, scratch_cards
from guard.memory.disk import replace_file
from guard.memory.erasure import BACKUPS
from guard.memory.folder import writable
from guard.memory.journal import Journal, Position
from guard.memory.source import Edit, Source, replay, transaction


class Backups:
    """``store.backups``"""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._folder = source.path / BACKUPS

    def create(self, label: str = "") -> str:
        """Copy the journal as it stands. Returns the backup's name."""
        if not re.fullmatch(r"[\w-]{0,40}", label):
            raise GuardError("should be up to 40 letters, digits and hyphens", field="label")
        return writable(self._source).exclusively(lambda cards: self._copy(label))

    def restore(self, name: str, *, ids: Iterable[str] | None = None) -> None:
        """Go back to a backup, byte for byte, after backing up the present.

        With ``ids``, only those memories go back to what they were, and the rest stays.
        """
        folder = writable(self._source)
        if name not in self.list():
            raise GuardError(unknown("backup", name, self.list()))
        backup = Journal(self._path(name))

        def whole(cards: Cards) -> None:
            backup.start()
            self._copy("before-restore")
            _copy_file(backup.path, folder.journal.path)
            with transaction(cards):
                cards.position = Position()
                replay(folder.journal, cards)

        if ids is None:
            folder.exclusively(whole)
        else:
            wanted = dict.fromkeys(ids)
            folder.write(lambda edit: _put_back(edit, backup, wanted))

    def list(self) -> list[str]:
        """The names of the backups, oldest first."""
        return sorted(path.stem for path in self._folder.glob("*.jsonl"))

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.jsonl"

    def _copy(self, label: str) -> str:
        self._folder.mkdir(exist_ok=True)
        stamp = f"{self._source.calendar.moment().astimezone(UTC):%Y%m%dT%H%M%S}"
        stamps = (f"{stamp}-{number:02}" for number in count(1))
        free = next(stamp for stamp in stamps if not any(self._folder.glob(f"{stamp}*")))
        name = f"{free}-{label}" if label else free
        _copy_file(self._source.journal.path, self._path(name))
        return name


def _copy_file(source: Path, target: Path) -> None:
    with source.open("rb") as original, replace_file(target) as copy:
        shutil.copyfileobj(original, copy)


def _put_back(edit: Edit, backup: Journal, ids: Iterable[str]) -> None:
    then = scratch_cards(index=lambda memory: Counter())
    with closing(then.db), transaction(then):
        replay(backup, then)
        for memory_id in ids:
            was, now = then.get(memory_id), edit.cards.get(memory_id)
            if was is None and now is not None:
                edit.record("rollback", drop=[memory_id])
            elif was is not None and (now is None or now.record() != was.record()):
                # A memory that has since become someone's stays theirs.
                edit.record("rollback", put=[was.revised(user=now.user) if now else was])
