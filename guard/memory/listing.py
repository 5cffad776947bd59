"""Pages through the memories, for whoever runs the bot. No chat's scope applies here."""

from datetime import datetime
from typing import Literal, TypedDict

from pydantic import Field

from guard.memory.cards import Cards
from guard.memory.search import ANY, Condition
from guard.memory.source import Calendar
from guard.memory.stored import Key, Label, State, StoredMemory
from guard.records import Kind, Record
from guard.settings.section import Section
from guard.text import fold

Order = Literal["oldest", "newest", "weight"]

_ORDERS = {
    "oldest": "at, card",
    "newest": "at DESC, card DESC",
    "weight": "effective DESC, card DESC",
}


class Filters(TypedDict, total=False):
    """What a listing can be narrowed by."""

    user: str | None
    group: str | None
    kind: Kind | None
    state: State | None
    """``"live"`` unless given; `None` for all."""
    search: str | None
    """Words that must all occur in the text, the tags or the name; or an ID."""
    tag: str | None
    since: datetime | None
    until: datetime | None
    """The first moment that is left out."""


class Selection(Section):
    """`Filters`, checked."""

    user: Key | None = None
    group: Key | None = None
    kind: Kind | None = None
    state: State | None = "live"
    search: Label | None = Field(None, max_length=500)
    tag: Label | None = None
    since: datetime | None = None
    until: datetime | None = None

    def condition(self, calendar: Calendar) -> Condition:
        """The filters, for SQLite."""
        condition = ANY
        for sql, value in {
            "user = ?": self.user,
            "grp = ?": self.group,
            "kind = ?": self.kind,
            "state = ?": self.state,
            "? IN (SELECT value FROM json_each(record, '$.tags'))": self.tag,
            "at >= ?": self.since and calendar.moment(self.since).timestamp(),
            "at < ?": self.until and calendar.moment(self.until).timestamp(),
        }.items():
            if value is not None:
                condition = condition.also(sql, value)
        for word in (self.search or "").split():
            sql = "(instr(folded, ?) OR instr(folded_name, ?) OR id = ?)"
            condition = condition.also(sql, fold(word), fold(word), word)
        return condition


class Page(Section):
    """A stretch of a listing."""

    order: Order = "oldest"
    limit: int | None = Field(None, ge=0, lt=2**63)
    offset: int = Field(0, ge=0, lt=2**63)

    @property
    def sql(self) -> str:
        """The ``LIMIT`` clause."""
        return f"LIMIT {-1 if self.limit is None else self.limit} OFFSET {self.offset}"


class Person(Record):
    """Someone of whom the store holds memories."""

    user: str
    name: str | None
    memories: int
    active_days: int


def list_memories(cards: Cards, condition: Condition, page: Page) -> list[StoredMemory]:
    """One page of the memories that meet a condition."""
    order = _ORDERS[page.order]
    # Sorting numbers alone stays within an index; only the page's records are read.
    numbers = f"SELECT card FROM weighed WHERE {condition.sql} ORDER BY {order} {page.sql}"
    return cards.select(f"card IN ({numbers}) ORDER BY {order}", *condition.parameters)


def count_memories(cards: Cards, condition: Condition) -> int:
    """How many memories meet a condition."""
    sql = f"SELECT count(*) FROM weighed WHERE {condition.sql}"
    return int(cards.value(sql, *condition.parameters))


def list_people(cards: Cards, search: str, page: Page) -> list[Person]:
    """People whose ID or name holds some text, those with the most live memories first."""
    rows = cards.db.execute(
        f"""SELECT user,
            (SELECT name FROM shelves WHERE user = s.user AND name NOT NULL ORDER BY shelf DESC),
            sum(size * (state = 'live')) AS memories, coalesce(days, 0)
        FROM shelves AS s LEFT JOIN clocks USING (owner) WHERE user NOT NULL GROUP BY user
        HAVING instr(user, ?) OR max(instr(folded_name, ?))
        ORDER BY memories DESC, user {page.sql}""",
        (search, fold(search)),
    )
    return [
        Person(user=user, name=name, memories=memories, active_days=days)
        for user, name, memories, days in rows
    ]
