"""The forms in which Chinese writes values."""

import re

from guard.text.values.numerals import ZH, Figure, chinese
from guard.text.values.units import COUNT, STEPS, UNITS, any_of
from guard.text.values.value import (
    WEEKEND,
    Day,
    Form,
    Value,
    away,
    calendar_date,
    clock,
    dated,
    part_of_day,
)

_PARTS = {
    name: hours
    for names, hours in {
        "凌晨 半夜": (0, 6),
        "早上 早晨 清晨 一早 上午 早": (4, 12),
        "中午": (11, 14),
        "下午 午后": (12, 18),
        "傍晚": (16, 20),
        "晚上 夜里 夜晚 深夜 晚 夜": (18, 26),
    }.items()
    for name in names.split()
}
_DAYS = {"大前": -3, "前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_SHIFTS = {"上上": -2, "上": -1, "这": 0, "本": 0, "下": 1, "下下": 2}
_YEARS = {"前": -2, "去": -1, "今": 0, "明": 1, "后": 2}
_THIRDS = {"初": range(1, 11), "中": range(11, 21), "底": range(21, 32), "末": range(21, 32)}
_HOLIDAYS = {"元旦": (1, 1), "情人节": (2, 14), "平安夜": (12, 24), "圣诞节": (12, 25)}
_SCHOOLS = {"初": 6, "高": 9, "大": 12, "研": 16}
_CLASSIFIERS = (
    "个只条本张件位名口家辆台部杯瓶碗份套双对间颗粒片节门"
    "首篇章页集场顿盆棵支盒包袋箱组圈站道题步分人胎娃"
)

_SMALL = r"(?:\d{1,2}(?!\d)|[一二两三四五六七八九十零]{1,3})"
_DAY_OF_MONTH = rf"(?P<day>{_SMALL})"
_PART = any_of(_PARTS)
_UNIT = any_of(name for name in UNITS if name not in "$¥€£")


def _whole(numeral: str) -> int:
    return int(chinese(numeral).amount)


def _near_day(match: re.Match[str]) -> Value:
    return dated(match, Day(step="day", offsets=(_DAYS[match[1]],)))


def _week(match: re.Match[str]) -> Value | None:
    shift, name = match["shift"], match["weekday"]
    weekdays: tuple[int, ...] = ()
    if name:
        weekdays = WEEKEND if name == "末" else (6 if name in "日天" else _whole(name) - 1,)
    if shift:
        return dated(match, Day(weekdays=weekdays, step="week", offsets=(_SHIFTS[shift],)))
    return dated(match, Day(weekdays=weekdays)) if name else None


def _days_of_month(match: re.Match[str]) -> tuple[int, ...]:
    return (_whole(match["day"]),) if match["day"] else tuple(_THIRDS.get(match["third"], ()))


def _near_month(match: re.Match[str]) -> Value | None:
    days = _days_of_month(match)
    if match["shift"]:
        return dated(match, Day(days=days, step="month", offsets=(_SHIFTS[match["shift"]],)))
    return dated(match, Day(days=days)) if match["third"] else None


def _calendar(match: re.Match[str]) -> Value | None:
    month = _whole(match["month"]) if match["month"] else None
    day = Day(_whole(match["year"]) if match["year"] else None, month)
    if month:
        day = day._replace(days=_days_of_month(match))
    if match["near"]:
        day = day._replace(step="year", offsets=(_YEARS[match["near"]],))
    return dated(match, day) if day != Day() and (month or 1) <= 12 else None


def _day_of_month(match: re.Match[str]) -> Value | None:
    day = _whole(match["day"])
    return dated(match, Day(days=(day,))) if 1 <= day <= 31 else None


def _clock(match: re.Match[str]) -> Value | None:
    hour, past = match["hour"], match["past"]
    if hour in ("一", "两") and not (match["part"] or past or match["exact"]):
        following = match.string[match.end() : match.end() + 1]
        if hour == "一" or following in ("建", "原", "想", "理"):  # 快一点, 两点建议
            return None
    minutes = {"半": 30, "一刻": 15, "三刻": 45, "多": 25, None: 0}.get(past)
    if minutes is None:
        minutes = _whole(past.rstrip("分"))
    time = clock(match, _whole(hour) * 60 + minutes, _PARTS.get(match["part"]))
    return time._replace(slack=25) if time and past == "多" else time


def _height(match: re.Match[str]) -> Value:
    decimals = "".join(str(_whole(digit)) for digit in match[1])
    return UNITS["米"].of(Figure(float(f"1.{decimals}")), match)


def _measure(match: re.Match[str]) -> Value | None:
    numeral, name, counter = match["number"], match["unit"], match["counter"]
    unit = UNITS.get(name, COUNT)
    if not _is_measure(numeral, name, counter, match):
        return None
    figure = Figure(0.5) if numeral == "半" else chinese(numeral)
    if match["to"]:
        figure = figure.through(chinese(match["to"]))
    if match["tenths"]:
        figure = Figure(figure.amount + _whole(match["tenths"]) / 10)
    if match["half"] or match["and_half"]:
        figure = Figure(figure.amount + 0.5)
    if match["more"] or match["and_more"]:
        digits = str(int(figure.amount))
        room = 10 ** (len(digits) - len(digits.rstrip("0"))) / 2
        figure = Figure(figure.amount + room, room)
    if match["way"] and unit.kind == "duration" and unit.factor in STEPS:
        count = -figure.amount if match["way"] == "前" else figure.amount
        return away(match, STEPS[unit.factor], count, figure.slack)
    return unit.of(figure, match)._replace(end=match.end("measure"))


def _is_measure(numeral: str, name: str | None, counter: str | None, match: re.Match[str]) -> bool:
    """Whether a numeral counts something, rather than being an article or part of a word."""
    before = match.string[max(0, match.start() - 2) : match.start()]
    if numeral in ("几", "半"):
        return name is not None and UNITS[name].kind == "duration" and name not in "天晚"
    if numeral == "一" and not match["to"]:
        if name is None or name in ("块", "次", "回", "遍", "趟", "度", "层", "晚"):
            return counter is not None and before.endswith(("只有", "就", "仅"))
        return not before.endswith(tuple("这那每哪同某有的"))
    if name or numeral[0].isdigit() or numeral in "俩仨":
        return numeral != "俩" or not before.endswith(tuple("咱我你他她们"))
    if counter:
        return (numeral, counter) != ("十", "分")
    return not set(numeral[1:3]).isdisjoint("十百千万") and not before.endswith("双")


_NUMERALS = "一二两俩三仨四五六七八九十零几半"
STARTS = f"[{_NUMERALS}第百大前昨今明后去上这本下周星礼月凌早清中午傍晚夜深初高研元情平圣]"
"""Every form below begins with one of these."""

_NAMED = [
    Form(r"(大?[前后]|[昨今明])(?:天|日|儿个?|(?<=[昨今明])(?=[早晚夜]))", _near_day),
    Form(
        r"(?:(?P<shift>上上|下下|[上下这本])个?)?(?:周|星期|礼拜)"
        r"(?P<weekday>[一二三四五六日末1-7](?![\d次遍])|天(?!天|气))?",
        _week,
    ),
    Form(
        rf"(?:(?P<shift>上上|下下|[上下这本])个?)?月"
        rf"(?:{_DAY_OF_MONTH}[号日]|(?P<third>[初中底末]))?",
        _near_month,
    ),
    Form(any_of(_HOLIDAYS), lambda match: calendar_date(match, None, *_HOLIDAYS[match[0]])),
    Form(
        r"([初高大研])([一二三四])(?![点些个下岁倍天年次号起样直般定早十百千])",
        lambda match: UNITS["年级"].of(Figure(_SCHOOLS[match[1]] + _whole(match[2])), match),
    ),
    Form(rf"百分之({ZH}|百)", lambda match: UNITS["%"].of(chinese(match[1]), match)),
    Form(rf"第 ?({ZH})", lambda match: Value("ordinal", *match.span(), chinese(match[1]).amount)),
]
_TIMES = [
    Form(
        r"(?:(?P<year>(?:19|20)\d\d|[一二][九零〇][零〇一二三四五六七八九]{2}) ?年"
        r"|(?P<near>[前去今明后])年)?"
        rf"(?: ?(?P<month>{_SMALL}) ?月份?"
        rf"(?: ?{_DAY_OF_MONTH} ?(?:[号日]|(?![^\W的是那]))|(?P<third>[初中底末]))?)?",
        _calendar,
    ),
    Form(
        rf"(?:(?P<part>{_PART})的? ?)?(?P<hour>{_SMALL}) ?(?:点(?![点儿])"
        rf"|:(?=\d\d))(?P<exact>[钟整])?"
        r"(?P<past>半|[一三]刻|多|\d\d(?!\d)分?"
        r"|(?:[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九])分?)?"
        r"(?![一二三四五六七八九](?:公|米|斤|小时|万|倍|度))",
        _clock,
    ),
    Form(
        any_of(name for name in _PARTS if len(name) > 1) + "|(?<=[昨今明每])[早晚夜]",
        lambda match: part_of_day(match, _PARTS[match[0]]),
    ),
]
_COUNTED = [
    Form(rf"{_DAY_OF_MONTH} ?[号日](?![线楼院馆门位床房店游])", _day_of_month),
    Form(r"[一1]米([一二三四五六七八九\d]{1,2})", _height),
    Form(
        rf"(?P<measure>(?P<number>{ZH}"
        rf"|半)(?:点(?P<tenths>[一二三四五六七八九]))?(?:[到至~-](?P<to>{ZH}))?"
        rf"(?P<more>[多来余])? ?(?:(?:个(?:(?P<half>半)|多)?)?(?P<unit>{_UNIT})(?![a-z])"
        rf"(?:(?P<and_half>半)|(?P<and_more>多))?|(?P<counter>[{_CLASSIFIERS}]))?)"
        r"(?:[以之]?(?P<way>[前后]))?",
        _measure,
    ),
]


def forms(first: str) -> list[Form]:
    """The forms that may begin with a character, in the order in which they are tried."""
    counted = first.isdigit() or first in _NUMERALS
    return _TIMES + _COUNTED if counted else _NAMED + _TIMES
