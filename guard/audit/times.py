"""Reads the many spellings of a time."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from dateutil import parser

from guard.errors import GuardError
from guard.text import shorten

DateOrder = Literal["day-first", "month-first"]

_NUMBER = re.compile(r"\d{1,16}(?:\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d/.])")
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        r"(\d{4}) ?年 ?(\d+) ?月 ?(\d+) ?日": r"\1-\2-\3 ",
        r" ?@(\d+)h ?(\d+)m ?(\d+)s.*": r" \1:\2:\3",  # SillyTavern
        r"(?:上午|早上|清晨|凌晨) ?([\d:]+)": r" \1 am",
        r"(?:中午|下午|傍晚|晚上) ?([\d:]+)": r" \1 pm",
        r"(?i)\b([ap])\. ?m\.": r"\1m",
        r" (\d\d?)\.(\d\d)\.(\d\d)$": r" \1:\2:\3",
        r" (\d\d?)\.(\d\d)$": r" \1:\2",
    }.items()
]
_NO_YEAR = datetime(1, 1, 1)
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LATEST_SECONDS = 1e11  # Beyond this, a timestamp counts thousandths or millionths.


class AmbiguousDate(Exception):
    """No record is at fault, so it ends the reading of the whole file."""


def read_time(written: object, zone: tzinfo, order: Callable[[], DateOrder | None]) -> datetime:
    """A time in its own zone, else in ``zone``. ``order`` is asked about dates like 03/04/2026."""
    text = " ".join(str(written).split())
    try:
        if _NUMBER.fullmatch(text) and len(text) not in (8, 14):  # Those are 20260314[200000].
            time = _from_number(float(text), zone)
        else:
            time = _from_words(text, order)
        return time if time.utcoffset() is not None else time.replace(tzinfo=zone)
    except (ValueError, OverflowError, OSError):
        raise GuardError(f"cannot read the time {shorten(text, 40)!r}") from None


def date_order(lines: Iterable[str]) -> DateOrder | None:
    """What the first date of each line shows about a file, if any of them shows it."""
    lead = 0
    for date in filter(None, map(_DAY_AND_MONTH.search, lines)):
        lead += (int(date[1]) > 12) - (int(date[3]) > 12)
        if abs(lead) > 100:
            break
    return "day-first" if lead > 0 else "month-first" if lead < 0 else None


def _from_number(number: float, zone: tzinfo) -> datetime:
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    while number > _LATEST_SECONDS:
        number /= 1000
    return datetime.fromtimestamp(number, zone)


def _from_words(text: str, order: Callable[[], DateOrder | None]) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        text = text[:80]
    for spelling, plain in _SPELLINGS:
        text = spelling.sub(plain, text)
    date = _DAY_AND_MONTH.search(text)
    day_first = bool(date and _is_day_first(date, order))
    with warnings.catch_warnings(action="ignore", category=parser.UnknownTimezoneWarning):
        time = parser.parse(text, dayfirst=day_first, default=_NO_YEAR)
    if time.year == _NO_YEAR.year:
        raise ValueError("it has no year")
    return time


def _is_day_first(date: re.Match[str], order: Callable[[], DateOrder | None]) -> bool:
    first, second = int(date[1]), int(date[3])
    if first == second or max(first, second) > 12:
        return first >= second
    known = order()
    if known is None and date[2] != ".":  # Nobody writes the month first with dots.
        raise AmbiguousDate(
            f"{date[0]} could have the day or the month first, and no other date settles it; "
            "add --dates day-first or --dates month-first"
        )
    return known != "month-first"
