"""Erases a person from every file in the folder, in steps that can be taken again after a crash."""

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from guard.activity import FILE_NAME as ACTIVITY_FILE
from guard.activity import Activity
from guard.errors import GuardError
from guard.memory.cards import Cards
from guard.memory.disk import UNFINISHED, replace_file
from guard.memory.journal import Journal, seal, unseal
from guard.memory.source import log, transaction
from guard.memory.stored import owner_of
from guard.text import forget_analyses

BACKUPS = "backups"

_MARKER = "forget.pending"
_CHECKPOINT_TRIES = 4


def begin_forgetting(folder: Path, user: str, quoting: Iterable[str] = ()) -> None:
    """Leave word of whom to erase, so that whoever writes next sees it through."""
    with replace_file(folder / _MARKER) as file:
        file.write(json.dumps({"user": user, "quoting": sorted(quoting)}).encode())


def is_forgetting(folder: Path) -> bool:
    """Whether an erasure has begun and not ended."""
    return (folder / _MARKER).exists()


def being_forgotten(folder: Path) -> str | None:
    """The person whose erasure has begun and not ended."""
    try:
        return str(json.loads((folder / _MARKER).read_bytes())["user"])
    except FileNotFoundError:
        return None


def finish_forgetting(journal: Journal, cards: Cards) -> None:
    """Erase whom the marker names. The caller holds the lock, and the cards are caught up."""
    folder = journal.path.parent
    if (user := being_forgotten(folder)) is None:
        return
    for leftover in (folder / BACKUPS).glob(f"*{UNFINISHED}"):
        leftover.unlink()
    backups = [Journal(path) for path in sorted((folder / BACKUPS).glob("*.jsonl"))]
    person = Forgotten(user, [journal, *backups])
    # The activity is erased last, when the journal can no longer tell which roll-ups quoted them.
    quoting = {*json.loads((folder / _MARKER).read_bytes()).get("quoting", ()), *person.quoting}
    begin_forgetting(folder, user, quoting)
    for backup in backups:
        backup.write(person.left_out_of(backup))
    with transaction(cards):
        person.erase_from(cards)
        cards.position = journal.write(person.left_out_of(journal))
    _drop_free_pages(cards)
    if (folder / ACTIVITY_FILE).exists():
        with Activity(folder) as activity:
            activity.forget(user, quoting)
    forget_analyses()
    (folder / _MARKER).unlink()


class Forgotten:
    """A person who is to be erased, and what in some journals is theirs."""

    def __init__(self, user: str, journals: Iterable[Journal]) -> None:
        self._user = user
        self._owner = owner_of(user, None)
        mention = json.dumps(user, ensure_ascii=False).encode()
        changes = (unseal(line) for one in journals for line in one.lines() if mention in line)
        records = [record for change in changes if change for record in change.get("put", ())]
        self._held = {record["id"] for record in records if record.get("user") == user}
        self.quoting = {record["id"] for record in records if user in record.get("drawn_from", ())}

    def erase_from(self, cards: Cards) -> None:
        """Take their memories and their active days out of the cards."""
        found = cards.select("user = ?", self._user)
        found += filter(None, map(cards.get, self._held | self.quoting))
        cards.erase({memory.id for memory in found if self._owns(memory.record())}, self._owner)

    def left_out_of(self, journal: Journal) -> Iterator[bytes]:
        """A journal's lines without them."""
        theirs: set[str] = set()
        for line in journal.lines():
            if (change := unseal(line)) is None:
                log.warning("%s: dropped a damaged line, which may have been theirs", journal.path)
            elif (kept := self._stripped(change, theirs)) == change:
                yield line
            elif kept.keys() & {"put", "drop", "hits", "days"}:
                yield seal(kept)

    def _owns(self, record: dict[str, Any]) -> bool:
        # An imported memory may have had no user before it became theirs.
        before_adoption = "user" not in record and record["id"] in self._held
        return record.get("user") == self._user or before_adoption or record["id"] in self.quoting

    def _stripped(self, change: dict[str, Any], theirs: set[str]) -> dict[str, Any]:
        """A change less their part. ``theirs`` follows the IDs that they hold at that point."""
        effects: dict[str, Any] = {
            "drop": [key for key in change.get("drop", ()) if key not in theirs],
            "hits": {key: day for key, day in change.get("hits", {}).items() if key not in theirs},
            "days": {key: n for key, n in change.get("days", {}).items() if key != self._owner},
            "put": [],
        }
        for record in change.get("put", ()):
            if self._owns(record):
                theirs.add(record["id"])
            else:
                theirs.discard(record["id"])
                effects["put"].append(record)
        return {key: kept for key, value in change.items() if (kept := effects.get(key, value))}


def _drop_free_pages(cards: Cards) -> None:
    """Deleted rows linger in free pages and in the write-ahead log."""
    cards.db.execute("VACUUM")
    for _ in range(_CHECKPOINT_TRIES):
        if not cards.value("PRAGMA wal_checkpoint(TRUNCATE)"):  # It reports busy without raising.
            return
        time.sleep(0.1)
    raise GuardError("another program keeps reading the cards; the erasure ends once it stops")
