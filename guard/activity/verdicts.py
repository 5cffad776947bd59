"""Verdicts on record: to page through, to count over time, and to turn into labelled cases."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, tzinfo
from typing import Any, Literal

from guard.activity.database import Database, to_json
from guard.activity.keys import ChatKey
from guard.activity.messages import plain
from guard.errors import GuardError
from guard.records import Message, Record
from guard.text import analyse, encodable
from guard.turn import Turn
from guard.verdict import Level, Verdict

Action = Literal["passed", "sent_anyway", "fallback", "dropped"]

_RECENT = 24  # Enough for the ten replies against which repetition is judged.
_REACH = 2000  # How far back cited messages and the system prompt are looked for.
_QUARTER_HOUR = 900  # Every time zone's day begins on one.


class StoredVerdict(Record):
    """The verdict on one draft."""

    id: int
    at: datetime
    chat: str
    user: str | None
    exchange: str
    attempt: int
    reply: str
    verdict: Verdict
    action: Action | None
    """What became of the exchange, on its last draft; `None` on a draft that was written again."""
    shadow: bool
    false_alarm: bool
    context: dict[str, Any] | None
    """The other arguments of `verify_reply`. They are kept where there is a finding."""

    def as_case(self) -> dict[str, Any]:
        """A line for ``guard eval``, which expects a pass if this was a false alarm."""
        worst = next(iter(self.verdict.findings), None)
        blocks = worst is not None and worst.level == "block" and not self.false_alarm
        return {
            "id": f"verdict-{self.id}",
            "lang": "zh" if analyse(self.reply).language == "zh" else "en",
            "check": worst.check if worst else "all",
            "expect": "block" if blocks else "pass",
            "rule": worst.rule if worst and blocks else None,
            "why": "marked as a false alarm" if self.false_alarm else "as the guard judged it",
            "reply": self.reply,
            **(self.context or {}),
        }


class DayRate(Record):
    """One day's drafts, and how many of them were blocked or only noted."""

    day: date
    replies: int
    blocked: int
    noted: int
    by_check: dict[str, int]
    """The blocked ones."""


class Verdicts:
    """The verdicts of every chat."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self,
        chat: ChatKey,
        turn: Turn,
        verdict: Verdict,
        *,
        at: datetime,
        exchange: str,
        attempt: int,
        shadow: bool,
    ) -> int:
        """Keep a verdict, and return its ID."""
        level = verdict.findings[0].level if verdict.findings else None
        row = {
            "at": at.timestamp(),
            "chat": str(chat),
            "user": turn.user,
            "exchange": exchange,
            "attempt": attempt,
            "level": level,
            "checks": " ".join(sorted({f.check for f in verdict.findings if f.level == level})),
            "shadow": shadow,
            "reply": encodable(turn.reply),
            "verdict": to_json(verdict.model_dump(exclude_defaults=True, exclude={"ok"})),
            "context": to_json(_context(turn, verdict)) if level else None,
        }
        insert = f"INSERT INTO verdicts ({', '.join(row)}) VALUES (:{', :'.join(row)})"
        with self._db.writing() as sql:
            return sql.execute(insert, row).lastrowid or 0

    def conclude(self, verdict_id: int, action: Action) -> None:
        """Note what became of the exchange that ended with this verdict."""
        with self._db.writing() as sql:
            sql.execute("UPDATE verdicts SET action = ? WHERE id = ?", (action, verdict_id))

    def mark(self, verdict_id: int, false_alarm: bool = True) -> StoredVerdict:
        """Mark a verdict as a false alarm, or take the mark off."""
        with self._db.writing() as sql:
            sql.execute(
                "UPDATE verdicts SET false_alarm = ? WHERE id = ?", (false_alarm, verdict_id)
            )
        return self.get(verdict_id)

    def get(self, verdict_id: int) -> StoredVerdict:
        """The verdict with that ID."""
        for row in self._db.rows("SELECT * FROM verdicts WHERE id = ?", (verdict_id,)):
            return _stored(row)
        raise GuardError(f"there is no verdict {verdict_id}", field="id")

    def page(
        self,
        *,
        before: int | None = None,
        limit: int = 50,
        level: Level | Literal["any"] | None = None,
        check: str | None = None,
        chat: str | None = None,
        false_alarm: bool | None = None,
    ) -> list[StoredVerdict]:
        """Newest first. For the next page, pass the last ID as ``before``."""
        filters = {
            "id < ?": before,
            "level IS NOT NULL AND ? IN (level, 'any')": level,
            "level IS NOT NULL AND instr(' ' || checks || ' ', ' ' || ? || ' ')": check,
            "chat = ?": chat,
            "false_alarm = ?": false_alarm,
        }
        given = {test: value for test, value in filters.items() if value is not None}
        query = f"SELECT * FROM verdicts WHERE {' AND '.join(given) or 1} ORDER BY id DESC LIMIT ?"
        return [_stored(row) for row in self._db.rows(query, (*given.values(), limit))]

    def rates(self, zone: tzinfo = UTC, since: datetime | None = None) -> list[DayRate]:
        """Each day that has verdicts, oldest first."""
        rows = self._db.rows(
            f"SELECT CAST(at / {_QUARTER_HOUR} AS INTEGER), level, checks, count(*)"
            " FROM verdicts WHERE at >= ? GROUP BY 1, 2, 3 ORDER BY 1",
            (since.timestamp() if since else 0,),
        )
        levels: defaultdict[date, Counter[str | None]] = defaultdict(Counter)
        blocks: defaultdict[date, Counter[str]] = defaultdict(Counter)
        for quarter, level, checks, count in rows:
            day = datetime.fromtimestamp(quarter * _QUARTER_HOUR, zone).date()
            levels[day][level] += count
            if level == "block":
                blocks[day].update(dict.fromkeys(checks.split(), count))
        return [
            DayRate(
                day=day,
                replies=counts.total(),
                blocked=counts["block"],
                noted=counts["note"],
                by_check=blocks[day],
            )
            for day, counts in levels.items()
        ]


def _stored(row: sqlite3.Row) -> StoredVerdict:
    nested = {key: json.loads(row[key] or "null") for key in ("verdict", "context")}
    at = datetime.fromtimestamp(row["at"], UTC)
    return StoredVerdict.model_validate({**row, **nested, "at": at})


def _context(turn: Turn, verdict: Verdict) -> dict[str, Any]:
    context: dict[str, Any] = turn.model_dump(
        include={"user", "group", "now", "promises"}, exclude_defaults=True
    )
    if turn.memories is not None:
        context["memories"] = [plain(memory) for memory in turn.memories]
    if turn.history is not None:
        telling = _telling(turn.history[-_REACH:], verdict)
        context["history"] = [message.model_dump(exclude_defaults=True) for message in telling]
    return context


def _telling(history: Sequence[Message], verdict: Verdict) -> list[Message]:
    """The recent messages, and before them the first system prompt and those that are cited."""
    older = history[:-_RECENT]
    cited = {e.text for f in verdict.findings for e in f.evidence if e.kind == "message"}
    kept = {next((n for n, message in enumerate(older) if message.role == "system"), None)}
    for text in cited:
        kept.add(next((n for n in reversed(range(len(older))) if text in older[n].content), None))
    return [*(message for n, message in enumerate(older) if n in kept), *history[-_RECENT:]]
