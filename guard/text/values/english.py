"""The forms in which English writes values."""

import re

from guard.text.values.numerals import DIGITS, EN, EN_NTH, EN_WORDS, Figure, english
from guard.text.values.units import COUNT, STEPS, UNITS, any_of
from guard.text.values.value import (
    WEEKEND,
    Day,
    Form,
    Step,
    Value,
    away,
    calendar_date,
    clock,
    dated,
    part_of_day,
)

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_MONTHS = """january february march april may june july august september october november
    december""".split()
_MONTH_NUMBERS = {name[:length]: n for n, name in enumerate(_MONTHS, 1) for length in (3, 4, 9)}
_PARTS = {"morning": (4, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 26)}
_HALVES = {"a": (0, 12), "p": (12, 24)}
_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last": -1,
    "today": 0,
    "this": 0,
    "to": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_SHIFTS = {"last": -1, "this": 0, "next": 1}
_PERIODS: dict[str, Step] = {"week": "week", "month": "month", "year": "year"}
_HOLIDAYS = {"christmas eve": (12, 24), "christmas day": (12, 25), "halloween": (10, 31)}
_VAGUE = {"a couple": Figure(2.5, 0.5), "a few": Figure(4, 2), "several": Figure(5, 2)}

_MONTH = rf"(?P<month>{any_of(_MONTH_NUMBERS)})\b\.?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_HOUR = r"(?:\d\d?(?!\d)|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_UNIT = any_of(name for name in UNITS if name.isascii() or name[0] in "°℃").replace(r"\ ", "[- ]")
_AT = r"(?:(?<=\bat )|(?<=\bby )|(?<=\buntil )|(?<=\btill )|(?<=\bbefore )|(?<=\bat around ))"
# What may follow a number that counts nothing: "at six tomorrow", but not "at six weeks".
_NO_NOUN = (
    r"(?!\.\d| and a (?:half|quarter))"
    r"(?= ?(?:[^\w %-]|$)| (?:on|in|at|to|and|or|so|but|for|not|with|if|as|like|sharp|then|this"
    r"|next|every|each|instead|i|you|we|is|was|right|today|tonight|tomorrow|\w+days?)\b)"
)


def _near_day(match: re.Match[str]) -> Value:
    return dated(match, Day(step="day", offsets=(_DAYS[match[0]],)))


def _weekday(match: re.Match[str]) -> Value:
    shift, name = match["shift"], match["name"]
    weekdays = WEEKEND if name == "weekend" else (_WEEKDAYS.index(name),)
    if not shift:
        return dated(match, Day(weekdays=weekdays))
    # "Next Friday" is this week's to some people and next week's to others.
    offsets = {"last": (-1, 0), "this": (0, 1), "next": (1, 0)}[shift]
    return dated(match, Day(weekdays=weekdays, step="week", offsets=offsets))


def _period(match: re.Match[str]) -> Value:
    return dated(match, Day(step=_PERIODS[match[2]], offsets=(_SHIFTS[match[1]],)))


def _calendar(match: re.Match[str]) -> Value | None:
    month, year = _MONTH_NUMBERS[match["month"]], int(match["year"]) if match["year"] else None
    if match["day"]:
        return calendar_date(match, year, month, int(english(match["day"])))
    before = match.string[max(0, match.start() - 8) : match.start()]
    # May, March, April, June and August are also verbs and names.
    introduced = before.endswith(
        ("in ", "since ", "until ", "by ", "of ", "last ", "next ", "early ", "late ", "mid-")
    )
    plain = match["month"] in _MONTHS and month not in (3, 4, 5, 6, 8)
    return dated(match, Day(year, month)) if year or introduced or plain else None


def _day_of_month(match: re.Match[str]) -> Value | None:
    day = int(english(match[0]))
    return dated(match, Day(days=(day,))) if 1 <= day <= 31 else None


def _clock(match: re.Match[str]) -> Value | None:
    hours = _HALVES.get(match["half"]) or _PARTS.get(match["part"])
    marked = hours or match["lead"] or match["oclock"] or match["mark"] == ":"
    if not marked and (match["at"] is None or match["bare"] is None):
        return None
    minutes = english(match["hour"]) * 60 + english(match["minutes"] or "0")
    minutes += {"half past": 30, "quarter past": 15, "quarter to": -15, None: 0}[match["lead"]]
    return clock(match, minutes, hours)


def _ordinal(match: re.Match[str]) -> Value | None:
    figure = Figure(english(match["nth"]))
    if match["unit"]:
        return UNITS[match["unit"].replace("birthday", "yo")].of(figure, match)
    before = match.string[max(0, match.start() - 6) : match.start()]
    counted = before.endswith(("the ", "your ", "my ", "her ", "his ", "their ", "our "))
    if counted or match["nth"] not in ("first", "second"):
        return Value("ordinal", *match.span(), figure.amount)
    return None


def _is_span(name: str, before: str) -> bool:
    """Whether "a" means one: "for a year", but not "what a year", "twice a week" or "a second"."""
    rate = before.endswith(("once ", "twice ", "times ", "what ", "such "))
    rate = rate or before.endswith(("days ", "hours ", "minutes ", "nights ", "sessions "))
    return not rate and name in ("hour", "week", "fortnight", "month", "year", "decade")


def _measure(match: re.Match[str]) -> Value | None:
    numeral, name = match["number"], match["unit"] or ""
    unit = UNITS.get(name) or UNITS.get(name.replace("-", " "), COUNT)
    before = match.string[max(0, match.start() - 9) : match.start()]
    if unit is COUNT and before.endswith(("age ", "aged ", "age of ", "turned ", "turning ")):
        unit = UNITS["yo"]
    if match["article"]:
        if unit is COUNT or (match["article"] in ("a", "an") and not _is_span(name, before)):
            return None
        figure = _VAGUE.get(match["article"]) or Figure(0.5 if "half" in match["article"] else 1)
    elif numeral == "one" and not match["to"] and (unit is COUNT or name in ("day", "night")):
        return COUNT.of(Figure(1), match) if before.endswith(("only ", "just ")) else None
    else:
        figure = Figure(english(numeral))
    if match["to"]:
        figure = figure.through(Figure(english(match["to"])))
    if match["half"] or match["and_half"]:
        figure = Figure(figure.amount + 0.5)
    if unit.kind == "duration" and unit.factor in STEPS:
        if match["way"] == "ago":
            return away(match, STEPS[unit.factor], -figure.amount, figure.slack)
        if match["way"] or before == "in " or before.endswith(" in "):
            return away(match, STEPS[unit.factor], figure.amount, figure.slack)
    return unit.of(figure, match)._replace(end=match.end("measure"))


_NAMED = [
    Form(
        r"day (?:before yesterday|after tomorrow)|(?:yesterday|today|tomorrow)\b|to(?=night)"
        r"|last(?= night\b)|this(?= (?:morning|afternoon|evening)\b)",
        _near_day,
    ),
    Form(
        rf"(?:(?P<shift>last|this|next) )?(?P<name>{'|'.join(_WEEKDAYS)}|weekend)s?\b",
        _weekday,
    ),
    Form(r"(last|this|next) (week|month|year)\b", _period),
    Form(
        r"(?<!good )(morning|afternoon|evening|night)s?\b",
        lambda match: part_of_day(match, _PARTS[match[1]]),
    ),
    Form(r"noon|midday|midnight", lambda m: Value("clock", *m.span(), 720 * (m[0] != "midnight"))),
    Form(r"twice", lambda match: UNITS["times"].of(Figure(2), match)),
    Form(any_of(_HOLIDAYS), lambda match: calendar_date(match, None, *_HOLIDAYS[match[0]])),
    Form(rf"{_MONTH}(?: (?:the )?(?P<day>{EN_NTH}|\d\d?)\b(?!:))?{_YEAR}", _calendar),
]
_CLOCK = Form(
    rf"(?P<at>{_AT})?(?:(?P<lead>half past|quarter past|quarter to) )?(?P<hour>{_HOUR})"
    r"(?:(?P<mark>[:. -])(?P<minutes>(?<! )[0-5]\d(?!\d)|fifteen|thirty|forty[- ]five))?"
    r"(?P<oclock> o'?clock)?(?: ?(?P<half>[ap])\.?m\b)?"
    r"(?: (?:in the|at) (?P<part>morning|afternoon|evening|night))?"
    rf"(?P<bare>{_NO_NOUN})?",
    _clock,
)
_MEASURE = Form(
    rf"(?P<measure>(?:(?P<number>{EN})(?:(?: ?- ?| to | or )(?P<to>{EN}))?(?P<half> and a half)?"
    r"|(?P<article>half an?|a half|a couple|a few|several|an?)(?: of)?(?=[- ]))"
    r"(?: (?:full|whole|solid|entire|more)(?= (?:min|hour|day|week|month|year)))?"
    rf"(?:[- ]?(?P<unit>{_UNIT})(?![a-z])(?P<and_half> and a half)?)?)"
    r"(?: (?P<way>ago|from now))?",
    _measure,
)
_QUARTERS = Form(
    r"(?:a |(three) )?quarters? of an hour",
    lambda match: UNITS["minutes"].of(Figure(45 if match[1] else 15), match),
)
_COUNTED = [
    Form(
        r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)",
        lambda match: calendar_date(match, int(match[1]), int(match[2]), int(match[3])),
    ),
    Form(
        rf"(?P<day>{EN_NTH}|\d\d?(?! may (?:be|have|not|seem|need|still)\b))"
        rf"(?: of)? {_MONTH}{_YEAR}",
        _calendar,
    ),
    Form(rf"(?<=the )(?=\d){EN_NTH}(?:{_NO_NOUN}|(?= of ))", _day_of_month),
    Form(rf"(?P<nth>{EN_NTH})(?:[- ](?P<unit>floor|grader?|birthday))?\b", _ordinal),
    Form(rf"(?:19[5-9]|20[0-4])\d{_NO_NOUN}", lambda match: dated(match, Day(int(match[0])))),
    _QUARTERS,
    _CLOCK,
    _MEASURE,
]
_PRICE = Form(
    rf"([$¥€£]) ?({DIGITS}k?)", lambda match: UNITS[match[1]].of(Figure(english(match[2])), match)
)

_NAMES = frozenset(
    """day yesterday today tomorrow tonight last this next weekend weekends noon midday midnight
    twice christmas halloween""".split()
).union(_MONTH_NUMBERS, (name + plural for name in (*_WEEKDAYS, *_PARTS) for plural in ("", "s")))
_BY_FIRST_WORD = {
    first: listed
    for firsts, listed in (
        (_NAMES, _NAMED),
        (EN_WORDS, _COUNTED),
        (("a", "an", "several"), [_QUARTERS, _MEASURE]),
        (("half", "quarter"), [_QUARTERS, _CLOCK, _MEASURE]),
        ("$¥€£", [_PRICE]),
    )
    for first in firsts
}


def forms(first: str) -> list[Form] | None:
    """The forms that may begin with a word, in the order in which they are tried."""
    return _COUNTED if first[0].isdigit() else _BY_FIRST_WORD.get(first)
