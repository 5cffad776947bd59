"""Walks a text, and tries a language's forms only where one of them could begin."""

import re
from collections.abc import Iterable

from guard.text.analysis import Text
from guard.text.folding import HAN
from guard.text.values import chinese, english
from guard.text.values.value import Form, Value

_START = re.compile(rf"(?<=\bto)night|[a-z]+\d*|\d+|[$¥€£]|{chinese.STARTS}")
_HAN_NEXT = re.compile(rf"(?!\d{{4}}-\d\d?-)[\d.,:~ -]{{1,24}}+[{HAN}]")
_NUMERAL = re.compile("[一二两三四五六七八九十百千万零]+")
_MINUS = re.compile(r"(?:(?<![a-z\d%°-])[-−]|\bminus |零下)$")
_ROUGHLY_BEFORE = tuple(
    "大概|大约|差不多|将近|接近|约莫|快|近|超过|不到|about |around |roughly |nearly |almost |over "
    "|under |approximately |more than |less than ".split("|")
)
_ROUGHLY_AFTER = ("左右", "上下", "出头", "ish", "-ish", " or so", "+")
_ROUGH_SHARE = 0.15
_ROUGH_MINUTES = 30


def read(text: Text) -> list[Value]:
    """The values of a text outside its code. Pass this to `Text.read`."""
    return find(text.prose)


def find(folded: str) -> list[Value]:
    """The values of a folded text, in order."""
    values, position = [], 0
    while start := _START.search(folded, position):
        position = start.end()
        if forms := _forms(start):
            if value := _first_value(forms, folded, start.start()):
                values.append(_with_roughness(_with_sign(value, folded), folded))
                position = value.end
            elif numeral := _NUMERAL.match(folded, start.start()):
                position = numeral.end()
    return values


def _forms(start: re.Match[str]) -> list[Form] | None:
    first = start[0]
    if first[0].isdigit():
        in_chinese = _HAN_NEXT.match(start.string, start.start()) is not None
    else:
        in_chinese = first >= "\u3400"
    return chinese.forms(first) if in_chinese else english.forms(first)


def _first_value(forms: Iterable[Form], folded: str, position: int) -> Value | None:
    for form in forms:
        match = form.pattern.match(folded, position)
        if match and match[0] and (value := form.read(match)):
            return value
    return None


def _with_sign(value: Value, folded: str) -> Value:
    measured = value.kind == "number" or value.unit == "degree"
    if measured and (sign := _MINUS.search(folded, max(0, value.start - 6), value.start)):
        return value._replace(start=sign.start(), amount=-value.amount)
    return value


def _with_roughness(value: Value, folded: str) -> Value:
    if value.kind in ("date", "ordinal") or not (
        folded.endswith(_ROUGHLY_BEFORE, 0, value.start)
        or folded.startswith(_ROUGHLY_AFTER, value.end)
    ):
        return value
    slack = _ROUGH_MINUTES if value.kind == "clock" else value.amount * _ROUGH_SHARE
    return value._replace(slack=max(value.slack, slack))
