"""One ISO week of a person's or a group's events, and its roll-up."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from filelock import FileLock

from guard.errors import GuardError, validated
from guard.memory.store import Store
from guard.memory.stored import MAX_CHARACTERS, StoredMemory, Who
from guard.memory.upkeep.memories import LOCK_NAME
from guard.text import Text, shorten

_LEVEL, _WEIGHT, _TOP_LEVEL = 2, 8, 3
_MOST_EVENTS = 30
_LONGEST_EVENT = MAX_CHARACTERS // (2 * _MOST_EVENTS)


@dataclass(frozen=True)
class Week:
    """The events of one week, for exactly one of a person and a group."""

    name: str
    """Such as ``2026-W07``."""
    user: str | None
    group: str | None
    events: list[StoredMemory]

    def weightiest(self, count: int) -> list[StoredMemory]:
        """The events that matter most, in the order in which they happened."""
        chosen = sorted(self.events, key=lambda event: (-event.weight, event.at, event.id))[:count]
        return sorted(chosen, key=lambda event: (event.at, event.id))


def read_week(store: Store, name: str | None, user: str | None, group: str | None) -> Week:
    """A week's events; by default those of the week that is running."""
    who = validated(Who, {"user": user, "group": group})
    if (who.user is None) == (who.group is None):
        raise GuardError("give either a user or a group")
    try:
        day = date.fromisoformat(name) if name else store.now().date()
        start = datetime.combine(day - timedelta(day.weekday()), time(), store.settings.zone)
        end = start + timedelta(weeks=1)
    except (TypeError, ValueError, OverflowError):
        raise GuardError(f"{name!r} is no week such as 2026-W07", field="week") from None
    listed = store.memories(user=user, group=group, kind="event", since=start, until=end)
    events = [e for e in listed if e.week is None and e.family == "plain" and e.at < end]
    return Week(f"{start:%G-W%V}", who.user, who.group, events)


def roll_up_week(
    store: Store, *, user: str | None = None, group: str | None = None, week: str | None = None
) -> StoredMemory | None:
    """Join a week's events into one. Run again, it only takes in what has been added since."""
    with FileLock(store.folder / LOCK_NAME):
        found = read_week(store, week, user, group)
        return _roll_up(store, found) if found.events else None


def _roll_up(store: Store, week: Week) -> StoredMemory:
    told = week.weightiest(_MOST_EVENTS)
    text = _joined(week, told)
    drawn_from = sorted({event.user for event in told if event.user is not None})
    summary = _existing(store, week)
    if summary is None:
        summary = store.add(
            text,
            as_is=True,
            kind="event",
            user=week.user,
            name=told[-1].name if week.user else None,
            group=week.group,
            at=told[-1].at,
            # What the bot made up stays its own word, also inside a summary.
            source="assistant" if any(e.source == "assistant" for e in told) else "user",
            level=_LEVEL,
            weight=_WEIGHT,
            week=week.name,
            drawn_from=drawn_from,
        )
    elif summary.text != text:
        drawn_from = sorted({*drawn_from, *summary.drawn_from})  # The journal keeps the old text.
        summary = store.update(summary.id, text, drawn_from=drawn_from)
    mark = f"rolled-up:{week.name}"
    for event in week.events:
        if mark not in event.tags:
            store.update(event.id, level=min(_TOP_LEVEL, event.level + 1), tags=[*event.tags, mark])
    return summary


def is_chinese(events: list[StoredMemory]) -> bool:
    """Whether the events are mostly in Chinese."""
    return Text(" ".join(event.text for event in events)).language == "zh"


def retold(event: StoredMemory, *, named: bool, limit: int) -> str:
    """An event in its own words, on one line; in a group, with whom it is about."""
    words = shorten(event.text, limit).rstrip("。.")
    return f"{shorten(event.name, 20)}: {words}" if named and event.name else words


def _joined(week: Week, events: list[StoredMemory]) -> str:
    parts = [retold(event, named=week.group is not None, limit=_LONGEST_EVENT) for event in events]
    if is_chinese(events):
        return f"{week.name} 这一周：{'；'.join(parts)}。"
    return f"The week {week.name}: {'; '.join(parts)}."


def _existing(store: Store, week: Week) -> StoredMemory | None:
    listed = store.memories(user=week.user, group=week.group, kind="event", search=week.name)
    wanted = (week.name, week.user, week.group)
    return next((m for m in listed if (m.week, m.user, m.group) == wanted), None)
