"""Reads a number in digits, in Chinese characters or in English words."""

import re
from typing import NamedTuple

DIGITS = r"\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?(?!\d)"

ZH_DIGITS = dict(zip("零〇一二两俩三仨四五六七八九", map(int, "00122233456789"), strict=True))
ZH = (
    rf"(?:{DIGITS}(?:[百千万亿]{{1,2}}(?:\d(?![\d.])千?)?)?"
    r"|[一二两三四五六七八九十几][零〇一二两三四五六七八九十百千万亿几]{0,11}+|[俩仨])"
)
_ZH_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_ZH_TOKEN = re.compile(r"[\d.]+|.")
_ZH_EITHER = re.compile("一两|两三|二三|三四|三五|四五|五六|六七|七八|八九")

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NTHS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
EN_WORDS = {
    **{word: n for n, word in enumerate(_ONES)},
    **{word: n * 10 for n, word in enumerate(_TENS, 2)},
    **{word: n for n, word in enumerate(_NTHS, 1)},
    "thirtieth": 30,
}
_EN_POWERS = {"dozen": 12, "hundred": 100, "k": 1000, "thousand": 1000, "million": 10**6}
_SMALL = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_ONES[1:10])}))?|{'|'.join(_ONES)})\b"
_POWER = r" (?:hundred|thousand|million|dozen)\b"
EN = (
    rf"(?:{DIGITS}(?:k\b|{_POWER})?"
    rf"|(?:{_SMALL}|a(?={_POWER}))(?:{_POWER}(?:(?: and)? {_SMALL})?){{0,4}})"
)
EN_NTH = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?(?:{'|'.join(_NTHS)})|thirtieth)"
_EN_TOKEN = re.compile(r"[\d.]+|[a-z]+")


class Figure(NamedTuple):
    """A number, give or take."""

    amount: float
    slack: float = 0

    def through(self, other: "Figure") -> "Figure":
        """The range from this figure to another."""
        return Figure((self.amount + other.amount) / 2, abs(other.amount - self.amount) / 2)


def chinese(numeral: str) -> Figure:
    """The figure of a match of `ZH`: 三十五, 3万5, 二〇一九, or a range such as 两三百 and 十几."""
    if "几" in numeral:
        low, high = (
            numeral.replace("几", digit) for digit in ("二" if numeral == "几" else "一") + "九"
        )
    elif len(numeral) < 5 and (either := _ZH_EITHER.search(numeral)):
        low, high = (numeral.replace(either[0], digit) for digit in either[0])
    else:
        return Figure(_chinese(numeral.replace(",", "")))
    return Figure(_chinese(low)).through(Figure(_chinese(high)))


def _chinese(numeral: str) -> float:
    total = section = digit = 0.0
    last_power = 10
    for token in _ZH_TOKEN.findall(numeral):
        if token not in _ZH_POWERS:
            digit = digit * 10 + (ZH_DIGITS[token] if token in ZH_DIGITS else float(token))
            last_power = last_power if digit else 10
        elif (last_power := _ZH_POWERS[token]) >= 10**4:
            total, section, digit = total + (section + digit) * last_power, 0, 0
        else:
            section, digit = section + (digit or 1) * last_power, 0
    return total + section + digit * last_power / 10  # 两千五 leaves its last power unsaid.


def english(numeral: str) -> float:
    """The figure of a match of `EN` or `EN_NTH`."""
    total = group = 0.0
    for token in _EN_TOKEN.findall(numeral.replace(",", "")):
        if token in _EN_POWERS:
            group = (group or 1) * _EN_POWERS[token]
            if _EN_POWERS[token] >= 1000:
                total, group = total + group, 0
        else:
            group += float(token) if token[0].isdigit() else EN_WORDS.get(token, 0)
    return total + group
