"""Cuts folded text into words: jieba for Chinese, letters and digits for the rest."""

import logging
import re
import threading
import warnings
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer

from guard.text.folding import HAN

_TOKEN = re.compile(rf"([{HAN}]+)|(\d+(?:[.:]\d+)*)|[^\W\d_{HAN}]+(?:'[a-z]+)?")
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


def cut(folded: str) -> list[Word]:
    """The words of a folded text, without spaces and punctuation."""
    words = []
    for token in _TOKEN.finditer(folded):
        text, (start, end) = token[0], token.span()
        if token.lastindex == 1:
            for word, tag in _tagger()(text):
                words.append(Word(word, word, tag, start, start := start + len(word)))
        elif token.lastindex == 2:
            words.append(Word(text, text, "m", start, end))
        else:
            words.append(Word(text, stem(text), "eng", start, end))
    return words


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
