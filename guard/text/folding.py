"""Folds the many ways of writing a character into one, and keeps the way back."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

# What carries no meaning for a check: invisible marks, combining accents, bold markers,
# and every space or line break of a run but the first.
_DROPPED = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060-\u2064"
    r"\ufe00-\ufe0f\ufeff* \n](?:(?<=  ) *|(?<![* \n])|(?<=\*)\*|(?<=\n\n)\n*)"
)
# Variants that neither NFKC nor OpenCC's table of single characters unifies.
_VARIANTS = dict(zip("‘’ʼ\t\r\u2028\u2029妳著麽", "''' \n\n\n你着么", strict=True))
_MOST_REMEMBERED = 16384
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff"
"""The Chinese characters, for use inside a character class."""


def fold(raw: str) -> str:
    """Lower case, half width, simplified script, no accents and no invisible marks."""
    return _DROPPED.sub("", _fold_characters(raw))


def fold_with_origins(raw: str) -> tuple[str, Sequence[int]]:
    """The folded text and, for each of its characters, its offset in ``raw``."""
    same_length = _fold_characters(raw)
    folded = _DROPPED.sub("", same_length)
    if len(folded) == len(raw):
        return folded, range(len(raw))
    origins: list[int] = []
    kept_from = 0
    for dropped in _DROPPED.finditer(same_length):
        origins += range(kept_from, dropped.start())
        kept_from = dropped.end()
    origins += range(kept_from, len(raw))
    return folded, origins


def _fold_characters(raw: str) -> str:
    if raw.isascii():
        return raw.lower().replace("\t", " ").replace("\r", "\n")
    return raw.translate(_FOLDED)


class _FoldedCharacters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met, up to a bound."""

    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code))
        if len(self) < _MOST_REMEMBERED:
            self[code] = folded
        return folded


_FOLDED = _FoldedCharacters()


def _fold_character(character: str) -> str:
    """Always one character for one, so that offsets hold."""
    if character in _VARIANTS:
        return _VARIANTS[character]
    if "\ud800" <= character <= "\udfff":
        return "\ufffd"  # Native libraries refuse lone surrogates.
    folded = unicodedata.normalize("NFKC", character).lower()
    if "\xc0" <= character <= "\u024f":
        folded = unicodedata.normalize("NFD", folded)[0]
    elif "\u3400" <= folded <= "\u9fff":
        folded = _to_simplified().convert(folded)
    return folded if len(folded) == 1 else character


@cache
def _to_simplified() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
