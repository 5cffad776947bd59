"""The token ledger: a row for each model call, priced on reading."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, date, datetime, tzinfo
from typing import Any, Literal, Self, get_args

from guard.activity import Activity
from guard.errors import GuardError, unknown, validated
from guard.records import Record
from guard.settings import Settings
from guard.settings.chat import Price
from guard.text import encodable
from guard.usage import read_usage

Purpose = Literal[
    "chat", "proactive", "summary", "extraction", "verify", "compaction", "tool", "other"
]
Axis = Literal["purpose", "model", "chat", "day"]

_COUNTS = ("calls", "input", "cached", "output")
_MOST_TOKENS = 10**12  # Sums must fit SQLite's integers.


class TokenRow(Record):
    """One model call. `input` includes `cached`."""

    id: int
    at: datetime
    purpose: Purpose
    model: str | None
    chat: str | None
    input: int
    cached: int
    output: int
    cost: float | None
    """`None` if the model has no price."""


class Total(Record):
    """The sum of the calls that agree on the axes that were asked for."""

    purpose: Purpose | None = None
    model: str | None = None
    chat: str | None = None
    day: date | None = None
    calls: int = 0
    input: int = 0
    cached: int = 0
    output: int = 0
    cost: float | None = 0.0
    """Of the calls whose model has a price; `None` if none has."""
    unpriced: tuple[str, ...] = ()
    """The models that `cost` leaves out."""


class _Entry(Record):
    purpose: Purpose
    model: str | None = None
    chat: str | None = None
    at: datetime | None = None


class _Period(Record):
    since: date | None
    until: date | None


class TokenLedger:
    """Books tokens in a guard folder or, without one, in memory. Prices are per million."""

    def __init__(
        self,
        folder: str | os.PathLike[str] | Activity | None = None,
        *,
        prices: Mapping[str, Price | Mapping[str, float]] | None = None,
        timezone: str = "UTC",
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        settings = Settings(timezone=timezone, tokens={"prices": prices or {}})
        self._prices, self._zone = settings.tokens.prices, settings.zone
        self._clock = clock or (lambda: datetime.now(UTC))
        self._db = (folder if isinstance(folder, Activity) else Activity(folder)).db

    def record(
        self,
        usage: object,
        *,
        model: str | None = None,
        purpose: Purpose = "chat",
        chat: str | None = None,
        at: datetime | None = None,
    ) -> int:
        """Book one call from its provider's usage object, and return the row's ID."""
        entry = validated(_Entry, {"purpose": purpose, "model": model, "chat": chat, "at": at})
        used = read_usage(usage, model=entry.model)
        if used.input + used.output > _MOST_TOKENS:
            raise GuardError("more tokens than any call uses", field="usage")
        when = in_zone(entry.at or self._clock(), self._zone)
        day = when.date().isoformat()
        labels = [label and encodable(label) for label in (purpose, used.model, entry.chat)]
        with self._db.writing() as sql:
            sql.execute(
                "INSERT INTO token_days VALUES (?, ?)"
                " ON CONFLICT (day) DO UPDATE SET used = used + excluded.used",
                (day, used.input + used.output),
            )
            row = sql.execute(
                "INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (when.timestamp(), day, *labels, used.input, used.cached, used.output),
            )
        return row.lastrowid or 0

    def rebook(self, row: int, purpose: Purpose) -> None:
        """Move a call to another purpose, as when a draft turns out to be discarded."""
        entry = validated(_Entry, {"purpose": purpose})
        with self._db.writing() as sql:
            sql.execute("UPDATE tokens SET purpose = ? WHERE id = ?", (entry.purpose, row))

    def used_today(self) -> int:
        """Input and output tokens since midnight."""
        today = in_zone(self._clock(), self._zone).date().isoformat()
        rows = self._db.rows("SELECT used FROM token_days WHERE day = ?", (today,))
        return int(rows[0]["used"]) if rows else 0

    def totals(
        self,
        by: Axis | Sequence[Axis] = "purpose",
        *,
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> list[Total]:
        """Sums by purpose, model, chat or day, or by several. Both days are included."""
        axes = [by] if isinstance(by, str) else list(by)
        for axis in set(axes).difference(get_args(Axis)):
            raise GuardError(unknown("axis", str(axis), get_args(Axis)), field="by")
        period = validated(_Period, {"since": since, "until": until})
        columns = ", ".join(dict.fromkeys([*axes, "model"]))
        rows = self._db.rows(
            f"SELECT {columns}, count(*) AS calls, sum(input) AS input, sum(cached) AS cached,"
            f" sum(output) AS output FROM tokens WHERE day BETWEEN ? AND ?"
            f" GROUP BY {columns} ORDER BY {columns}",
            (str(period.since or date.min), str(period.until or date.max)),
        )
        groups = defaultdict(list)
        for row in rows:
            groups[tuple((axis, row[axis]) for axis in axes)].append(dict(row))
        return [self._sum(models, dict(labels)) for labels, models in groups.items()]

    def total(self, *, since: date | str | None = None, until: date | str | None = None) -> Total:
        """The sum of all calls."""
        return next(iter(self.totals((), since=since, until=until)), Total())

    def rows(self, *, before: int | None = None, limit: int = 100) -> list[TokenRow]:
        """Single calls, newest first. For the next page, pass the last ID as ``before``."""
        query = "SELECT * FROM tokens WHERE id < coalesce(?, 1e18) ORDER BY id DESC LIMIT ?"
        calls = map(dict, self._db.rows(query, (before, limit)))
        return [TokenRow(**call, cost=self._cost(call)) for call in calls]

    def close(self) -> None:
        """Let go of the file."""
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _sum(self, models: list[dict[str, Any]], labels: dict[Axis, Any]) -> Total:
        costs = {row["model"]: self._cost(row) for row in models}
        known = [cost for cost in costs.values() if cost is not None]
        return Total.model_validate(
            {
                **labels,
                **{count: sum(row[count] for row in models) for count in _COUNTS},
                "cost": round(sum(known), 10) if known else None,
                "unpriced": [model or "unknown" for model in costs if costs[model] is None],
            }
        )

    def _cost(self, row: dict[str, Any]) -> float | None:
        if (price := self._prices.get(row["model"])) is None:
            return None
        cached_price = price.input if price.cached is None else price.cached
        fresh = row["input"] - row["cached"]
        cost = fresh * price.input + row["cached"] * cached_price + row["output"] * price.output
        return round(float(cost) / 1_000_000, 10)


def in_zone(when: datetime, zone: tzinfo) -> datetime:
    """A time in a zone. One that names no zone is taken to be there already."""
    return when.astimezone(zone) if when.tzinfo else when.replace(tzinfo=zone)
