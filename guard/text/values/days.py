"""Places dates on the calendar, given when they were said."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta

from guard.text.values.value import Day, Value

_LONGEST_WAIT = 366
_WAKING_HOUR = 7  # Without a part of the day, "at three" is in the afternoon and "at eight" is not.


def fits(day: Day, candidate: date) -> bool:
    """Whether a date has the year, month, day and weekday that were named."""
    return (
        day.year in (None, candidate.year)
        and day.month in (None, candidate.month)
        and (not day.days or candidate.day in day.days)
        and (not day.weekdays or candidate.weekday() in day.weekdays)
    )


def dates(day: Day, said: datetime | None) -> list[date] | None:
    """The dates that it may mean, the likeliest first; `None` if nothing anchors it."""
    try:
        if day.step and said:
            runs = [_run(day, said.date(), offset) for offset in day.offsets]
        elif day.year and day.month:
            runs = [_month(day.year, day.month)]
        else:
            return None
        return [candidate for run in runs for candidate in run if fits(day, candidate)] or None
    except (ValueError, OverflowError):  # Beyond the calendar's ends.
        return None


def resolve(values: Iterable[Value], said: datetime) -> datetime | None:
    """The coming moment that the values of a clause name. A day with no time means its end."""
    found = list(values)
    days = [value.day for value in found if value.kind == "date"]
    clocks = [value for value in found if value.kind == "clock"]
    try:
        if days or clocks:
            times = _times(clocks)
            coming = (
                moment
                for day in _coming(days[0] if days else Day(), said)
                for moment in (datetime.combine(day, at, said.tzinfo) for at in times)
                if moment > said
            )
            return next(coming, None)
        wait = sum(value.amount for value in found if value.kind == "duration")
        return said + timedelta(seconds=wait) if wait else None
    except OverflowError:
        return None


def _coming(day: Day, said: datetime) -> Iterator[date]:
    if (anchored := dates(day, said)) is None:
        anchored = [
            candidate for candidate in _from(said.date(), _LONGEST_WAIT) if fits(day, candidate)
        ]
    if day == Day():
        yield from anchored
        return
    # A run of days, such as a weekend or next month, is over when its last day is.
    exact = day.step == "day" or (len(day.offsets) > 1 and not day.weekdays)
    for candidate, following in zip(anchored, [*anchored[1:], None], strict=False):
        if exact or following is None or (following - candidate).days != 1:
            yield candidate


def _times(clocks: list[Value]) -> list[time]:
    """The times of day that may be meant, the likeliest first."""
    parts = [value for value in clocks if value.unit == "part"]
    exact = next((value for value in clocks if value.unit != "part"), None)
    if exact is None:
        minutes = [min(parts[0].amount + parts[0].slack, 1439) if parts else 1439]
    elif exact.unit != "12h":
        minutes = [exact.amount]
    else:
        minutes = [exact.amount % 720, exact.amount % 720 + 720]
        if parts:
            minutes = [min(minutes, key=lambda reading: abs(reading - parts[0].amount))]
        elif minutes[0] < _WAKING_HOUR * 60:
            minutes.reverse()
    return [time(*divmod(int(reading), 60)) for reading in minutes]


def _run(day: Day, today: date, offset: int) -> list[date]:
    if day.step == "day":
        return [today + timedelta(offset)]
    if day.step == "week":
        return _from(today + timedelta(7 * offset - today.weekday()), 7)
    if day.step == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + offset, 12)
        return _month(year, month + 1)
    return [each for month in range(1, 13) for each in _month(today.year + offset, month)]


def _month(year: int, month: int) -> list[date]:
    return [each for each in _from(date(year, month, 1), 31) if each.month == month]


def _from(first: date, count: int) -> list[date]:
    return list(map(date.fromordinal, range(first.toordinal(), first.toordinal() + count)))
