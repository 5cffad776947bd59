"""The units of both languages, each as a multiple of the one that its kind is compared in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from guard.text.values.numerals import Figure
from guard.text.values.value import Kind, Step, Value

DAY = 86400
STEPS: dict[float, Step] = {DAY: "day", 7 * DAY: "week", 30.5 * DAY: "month", 366 * DAY: "year"}


class Unit(NamedTuple):
    """``rounding`` is the share by which people round when they convert it."""

    kind: Kind
    base: str = ""
    factor: float = 1
    rounding: float = 0

    def of(self, figure: Figure, match: re.Match[str]) -> Value:
        """So many of this unit."""
        amount = figure.amount * self.factor
        slack = figure.slack * self.factor + amount * self.rounding
        return Value(self.kind, *match.span(), amount, self.base, slack)


_NAMES = {
    Unit("age"): "岁|周岁|years old|year old|year-old|year-olds|years of age|yo|y/o",
    Unit("duration"): "秒|秒钟|second|seconds|sec|secs",
    Unit("duration", "", 60): "分钟|minute|minutes|min|mins",
    Unit("duration", "", 900): "刻钟",
    Unit("duration", "", 3600): "小时|钟头|hour|hours|hr|hrs|h",
    Unit("duration", "", DAY): "天|晚|day|days|night|nights",
    Unit("duration", "", 7 * DAY): "周|星期|礼拜|week|weeks",
    Unit("duration", "", 14 * DAY): "fortnight",
    Unit("duration", "", 30.5 * DAY, 0.02): "月|month|months",
    Unit("duration", "", 366 * DAY, 0.01): "年|周年|year|years|yr|yrs",
    Unit("duration", "", 3660 * DAY, 0.05): "decade|decades",
    Unit("money", "cny"): "元|块钱|块|人民币|rmb|yuan|¥",
    Unit("money", "usd"): "美元|美金|dollar|dollars|bucks|usd|$",
    Unit("money", "eur"): "欧元|euro|euros|€",
    Unit("money", "gbp"): "英镑|quid|£",
    Unit("money", "jpy"): "日元|yen",
    Unit("money", "", 1000): "grand",
    Unit("quantity", "m", 0.01): "厘米|公分|cm|centimeters|centimetres",
    Unit("quantity", "m"): "米|meter|meters|metre|metres",
    Unit("quantity", "m", 1000): "公里|千米|km|kms|kilometer|kilometers|kilometre|kilometres",
    Unit("quantity", "m", 1609.3, 0.04): "英里|mile|miles",
    Unit("quantity", "m", 0.3048, 0.02): "英尺|foot|feet|ft",
    Unit("quantity", "m", 0.0254, 0.01): "英寸|inch|inches",
    Unit("quantity", "m2"): "平米|平方米|平方|square meters|square metres",
    Unit("quantity", "kg", 0.001): "克|gram|grams",
    Unit("quantity", "kg", 0.000001): "毫克|mg|milligrams",
    Unit("quantity", "kg", 0.5): "斤",
    Unit("quantity", "kg"): "公斤|千克|kg|kgs|kilo|kilos|kilogram|kilograms",
    Unit("quantity", "kg", 0.4536, 0.01): "磅|lb|lbs|pound|pounds",
    Unit("quantity", "l", 0.001): "毫升|ml",
    Unit("quantity", "l"): "升|liter|liters|litre|litres",
    Unit("quantity", "%"): "%|percent|per cent",
    Unit("quantity", "degree"): "度|°|°c|°f|℃|degree|degrees",
    Unit("quantity", "times"): "次|遍|回|趟|times",
    Unit("quantity", "floor"): "楼|层|floor",
    Unit("quantity", "grade"): "年级|grade|grader",
}
UNITS = {name: unit for unit, names in _NAMES.items() for name in names.split("|")}
COUNT = Unit("number")


def any_of(names: Iterable[str]) -> str:
    """A pattern for the names, the longest first."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
