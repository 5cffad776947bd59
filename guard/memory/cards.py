"""The cards: the state that the journal adds up to, in SQLite, with its search index."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date
from importlib.resources import files
from typing import Any

from pydantic_core import from_json

from guard.errors import GuardError
from guard.memory import decay
from guard.memory.journal import Change, Position
from guard.memory.stored import StoredMemory
from guard.memory.terms import is_word, terms_of
from guard.text import fold

FILE_NAME = "cards.sqlite"
VERSION = 1
"""Raise it when the schema or the terms change: cards of another version are rebuilt."""

AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes a list as one parameter, so that the statement is compiled only once."""

_WEIGHED = f"""CREATE VIEW weighed AS
    SELECT *, {decay.IDLE_SQL} AS idle, {decay.WEIGHT_SQL} AS effective
    FROM shelves JOIN cards USING (shelf) LEFT JOIN clocks USING (owner);"""
_TABLES = ("postings", "vectors", "cards", "shelves", "clocks")

Indexer = Callable[[StoredMemory], Counter[str]]


class Cards:
    """One connection to the cards. The caller holds the transaction."""

    def __init__(self, db: sqlite3.Connection, index: Indexer = terms_of) -> None:
        self.db = db
        self._index = index

    def create(self) -> None:
        """Lay out an empty database."""
        schema = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
        self.db.executescript(f"BEGIN; {schema} {_WEIGHED} PRAGMA user_version={VERSION}; COMMIT")

    def value(self, sql: str, *parameters: object) -> Any:
        """The first value that a query gives, or `None`."""
        row = self.db.execute(sql, parameters).fetchone()
        return None if row is None else row[0]

    @property
    def position(self) -> Position:
        """How much of the journal the cards hold."""
        return Position(*self.db.execute("SELECT * FROM position").fetchone())

    @position.setter
    def position(self, position: Position) -> None:
        self.db.execute(
            "UPDATE position SET (generation, line_start, offset, checksum) = (?, ?, ?, ?)",
            position,
        )

    def select(self, condition: str, *parameters: object) -> list[StoredMemory]:
        """The memories for which a condition on the `weighed` view holds."""
        return list(self.by_card(condition, *parameters).values())

    def by_card(self, condition: str, *parameters: object) -> dict[int, StoredMemory]:
        """What `select` gives, under the numbers of the cards."""
        sql = f"SELECT card, record, idle FROM weighed WHERE {condition}"
        return {
            card: StoredMemory.model_validate(from_json(record) | {"idle_days": idle})
            for card, record, idle in self.db.execute(sql, parameters)
        }

    def get(self, memory_id: str) -> StoredMemory | None:
        """The memory with that ID, in whatever state."""
        if not isinstance(memory_id, str):
            raise GuardError(f"an ID should be a string, not {type(memory_id).__name__}")
        return next(iter(self.select("id = ?", memory_id)), None)

    def require(self, memory_id: str) -> StoredMemory:
        """The memory with that ID, which must exist."""
        if (memory := self.get(memory_id)) is None:
            raise GuardError(f"there is no memory {memory_id!r}")
        return memory

    def active_days(self, owner: str) -> int:
        """On how many days a person or a group has chatted."""
        return int(self.value("SELECT days FROM clocks WHERE owner = ?", owner) or 0)

    def is_new_day(self, owner: str, day: date) -> bool:
        """Whether a day comes after the last one counted for a person or a group."""
        return not self.value("SELECT day >= ? FROM clocks WHERE owner = ?", str(day), owner)

    def apply(self, change: Change) -> None:
        """Bring in one change."""
        for memory_id in change.drop:
            self._drop(memory_id)
        for memory in change.put:
            self._put(memory)
        for owner, days in change.days.items():
            self.db.execute("REPLACE INTO clocks VALUES (?, ?, ?)", (owner, days, str(change.day)))
        for memory_id, active_day in change.hits.items():
            if hit := self.get(memory_id):
                fields = {"hits": hit.hits + 1, "last_hit": change.day}
                self._put(hit.model_copy(update=fields | {"last_active_day": active_day}))

    def clear(self) -> None:
        """Empty the cards, for a replay from the start."""
        for table in _TABLES:
            self.db.execute(f"DELETE FROM {table}")

    def erase(self, ids: Iterable[str], owner: str) -> None:
        """Take out memories and a count of active days, where the journal keeps no trace."""
        for memory_id in ids:
            self._drop(memory_id)
        self.db.execute("DELETE FROM clocks WHERE owner = ?", (owner,))

    def _put(self, memory: StoredMemory) -> None:
        columns = _columns(memory) | {"shelf": self._shelf_for(memory)}
        card, shelf, folded = self.db.execute(
            "SELECT card, shelf, folded FROM cards WHERE id = ?", (memory.id,)
        ).fetchone() or (None, None, None)
        if (shelf, folded) == (columns["shelf"], columns["folded"]):
            assignments = ", ".join(f"{name} = :{name}" for name in columns)
            self.db.execute(f"UPDATE cards SET {assignments} WHERE id = :id", columns)
            return
        terms = self._index(memory)
        length = sum(count for term, count in terms.items() if is_word(term))
        self._resize(columns["shelf"], 1, length)
        if card is not None:
            self._drop(memory.id)
        columns |= {"card": card, "length": length, "terms": " ".join(terms)}
        card = self.db.execute(
            f"INSERT INTO cards ({', '.join(columns)}) VALUES (:{', :'.join(columns)})", columns
        ).lastrowid
        self.db.executemany(
            "INSERT INTO postings VALUES (?, ?, ?, ?, ?)",
            [(columns["shelf"], term, card, count, length) for term, count in terms.items()],
        )

    def _drop(self, memory_id: str) -> None:
        rows = self.db.execute(
            "SELECT card, shelf, length, terms FROM cards WHERE id = ?", (memory_id,)
        )
        for card, shelf, length, terms in rows.fetchall():
            self.db.executemany(
                "DELETE FROM postings WHERE shelf = ? AND term = ? AND card = ?",
                [(shelf, term, card) for term in terms.split(" ")],
            )
            self.db.execute("DELETE FROM cards WHERE card = ?", (card,))
            self.db.execute("DELETE FROM vectors WHERE card = ?", (card,))
            self._resize(shelf, -1, -length)
            self.db.execute("DELETE FROM shelves WHERE shelf = ? AND size = 0", (shelf,))

    def _shelf_for(self, memory: StoredMemory) -> int:
        label = (memory.user, memory.group, memory.name, memory.shared, memory.state)
        shelf = self.value(
            """SELECT shelf FROM shelves INDEXED BY shelves_by_user
            WHERE user IS ? AND grp IS ? AND name IS ? AND shared = ? AND state = ?""",
            *label,
        )
        if shelf is None:
            shelf = self.db.execute(
                "INSERT INTO shelves VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, 0, 0)",
                (*label, memory.owner, fold(memory.name or "").strip() or None),
            ).lastrowid
        return int(shelf)

    def _resize(self, shelf: int, cards: int, length: int) -> None:
        self.db.execute(
            "UPDATE shelves SET size = size + ?, total_length = total_length + ? WHERE shelf = ?",
            (cards, length, shelf),
        )


def scratch_cards(index: Indexer = terms_of) -> Cards:
    """Empty cards that no other process sees, and that vanish when closed."""
    cards = Cards(sqlite3.connect("", isolation_level=None, check_same_thread=False), index)
    cards.create()
    return cards


def listed(numbers: Iterable[int]) -> str:
    """Numbers of shelves or cards, as the parameter of `AMONG`."""
    return f"[{','.join(map(str, numbers))}]"


def _columns(memory: StoredMemory) -> dict[str, Any]:
    relation = memory.relation
    return {
        "id": memory.id,
        "kind": memory.kind,
        "family": memory.family,
        "weight": memory.weight,
        "floor": decay.floor_of(memory.weight, memory.kind),
        "grace": decay.CURVES[memory.kind].grace,
        "last_active_day": memory.last_active_day,
        "at": memory.at.timestamp(),
        "subject": relation and fold(relation.subject),
        "object": relation and fold(relation.object),
        "folded": fold(" ".join([memory.text, *memory.tags])),
        "record": json.dumps(memory.record(), ensure_ascii=False, separators=(",", ":")),
    }
