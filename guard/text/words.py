"""Cuts folded text into words: jieba for Chinese, letters and digits for the rest."""

import logging
import re
import threading
import warnings
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import Stemmer

from guard.text.folding import HAN

_DIGITS = r"(?P<digits>\d+(?:[.:]\d+)*)"
_TOKEN = re.compile(rf"(?P<han>[{HAN}]+)|{_DIGITS}|[^\W\d_{HAN}]+(?:'[a-z]+)?")
_ASCII_TOKEN = re.compile(rf"[a-zA-Z]+(?:'[a-z]+)?|{_DIGITS}")
_STEMMER = Stemmer.Stemmer("english", 0)
_STEMMER_LOCK = threading.Lock()

Tagger = Callable[[str], Iterable[tuple[str, str]]]


class Word(NamedTuple):
    """A word, with its offsets in the folded text."""

    text: str
    stem: str
    tag: str
    """jieba's part of speech for Chinese, ``m`` for digits, ``eng`` for any other word."""
    start: int
    end: int


_as_word = partial(tuple.__new__, Word)  # Twice as fast as calling the class.


def cut(folded: str) -> list[Word]:
    """The words of a folded text, without spaces and punctuation."""
    rows = []
    for token in (_ASCII_TOKEN if folded.isascii() else _TOKEN).finditer(folded):
        text, (start, end) = token[0], token.span()
        if token.lastgroup is None:
            rows.append((text, stem(text), "eng", start, end))
        elif token.lastgroup == "digits":
            rows.append((text, text, "m", start, end))
        else:
            for word, tag in _tagger()(text):
                rows.append((word, word, tag, start, start := start + len(word)))
    return list(map(_as_word, rows))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The Snowball stem of a lower-case English word."""
    with _STEMMER_LOCK:
        return str(_STEMMER.stemWord(word))


@cache
def _tagger() -> Tagger:
    # Both run without their HMM: its guesses at unknown words are where the two would differ.
    try:
        import rjieba
    except ImportError:
        return _portable_tagger()
    return lambda run: rjieba.tag(run, False)


def _portable_tagger() -> Tagger:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba's import warns of its own age.
        import jieba.posseg
    jieba.setLogLevel(logging.ERROR)
    return lambda run: jieba.posseg.cut(run, HMM=False)
