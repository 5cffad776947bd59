"""What a value is, and how a language declares the forms in which it writes them."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

Kind = Literal["number", "ordinal", "quantity", "age", "money", "duration", "clock", "date"]
Step = Literal["day", "week", "month", "year"]

WEEKEND = (5, 6)


class Day(NamedTuple):
    """A day or a run of days, as far as the words fix it."""

    year: int | None = None
    month: int | None = None
    days: tuple[int, ...] = ()
    """Days of the month."""
    weekdays: tuple[int, ...] = ()
    """Monday is 0."""
    step: Step | None = None
    """What a relative date counts in, from when it was said."""
    offsets: tuple[int, ...] = ()
    """How many steps away; several where speakers differ, as over "next Friday"."""


class Value(NamedTuple):
    """A value, with its offsets in the folded text."""

    kind: Kind
    start: int
    end: int
    amount: float = 0
    """The figure in `unit`. For a duration, seconds; for a clock time, minutes from midnight."""
    unit: str = ""
    """For a clock time, ``12h`` if it may be morning or evening, and ``part`` for "evening"."""
    slack: float = 0
    """How far from `amount` it may lie, as with "about thirty"."""
    day: Day = Day()


class Form:
    """One way of writing a value: a pattern, and the function that reads a match of it."""

    def __init__(self, source: str, read: Callable[[re.Match[str]], Value | None]) -> None:
        self.source, self.read = source, read

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Compiled on first use."""
        return re.compile(self.source)


def dated(match: re.Match[str], day: Day) -> Value:
    """The date that a match names."""
    return Value("date", *match.span(), day=day)


def calendar_date(match: re.Match[str], year: int | None, month: int, day: int) -> Value | None:
    """The date that a match names, unless no calendar has it."""
    if 1 <= month <= 12 and 1 <= day <= 31:
        return dated(match, Day(year, month, (day,)))
    return None


def away(match: re.Match[str], step: Step, count: float, slack: float = 0) -> Value:
    """The date so many steps away. "Two weeks ago" is vaguer than "two days ago"."""
    reach = min(int(slack + 0.5) + (step != "day"), 31)
    nearest = round(max(-9999, min(count, 9999)))
    offsets = sorted(range(nearest - reach, nearest + reach + 1), key=lambda n: abs(n - nearest))
    return dated(match, Day(step=step, offsets=tuple(offsets)))


def clock(match: re.Match[str], minutes: float, hours: tuple[float, float] | None) -> Value | None:
    """A clock time, placed in the part of the day that runs over ``hours`` if one was named."""
    if not 0 <= minutes < 25 * 60:
        return None
    if hours is None:
        return Value("clock", *match.span(), minutes % 1440, "12h" if 60 <= minutes < 780 else "")
    middle = sum(hours) * 30
    readings = (minutes % 720, minutes % 720 + 720, minutes % 720 + 1440)
    placed = minutes if minutes >= 780 else min(readings, key=lambda time: abs(time - middle))
    return Value("clock", *match.span(), placed % 1440)


def part_of_day(match: re.Match[str], hours: tuple[float, float]) -> Value:
    """A stretch of the day, such as the evening."""
    first, last = hours
    return Value("clock", *match.span(), (first + last) * 30, "part", (last - first) * 30 - 1)
