"""The user's own phrases: more that break a rule, and those that are allowed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from guard.rules import Flag
from guard.settings import Settings
from guard.text import Span, Text, fold


def phrase_flags(text: Text, settings: Settings) -> Iterator[Flag]:
    """A flag for each listed phrase that the reply says in its own voice."""
    for rule, phrases in settings.phrases.items():
        for span in _occurrences(phrases, text.own, text):
            yield Flag(rule, span)


def allowed_spans(text: Text, settings: Settings) -> list[Span]:
    """Where allowed phrases stand in the reply."""
    return list(_occurrences(settings.allow, text.folded, text))


def is_allowed(span: Span, allowed: list[Span]) -> bool:
    """Whether allowed phrases make up half of a span or more."""
    start, end = span
    covered = sum(max(0, min(end, right) - max(start, left)) for left, right in allowed)
    return covered > 0 and 2 * covered >= end - start


def _occurrences(phrases: tuple[str, ...], haystack: str, text: Text) -> Iterator[Span]:
    if phrases:
        yield from (text.span(*found.span()) for found in _any_of(phrases).finditer(haystack))


@lru_cache(maxsize=256)
def _any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, map(fold, phrases)), key=len, reverse=True)
    word_edge = r"(?!(?<=[a-z0-9])[a-z0-9])"
    return re.compile(
        f"{word_edge}(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'}){word_edge}"
    )
