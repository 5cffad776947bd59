"""Cheap views of a text's wording, which need no word segmenter."""

import re
from itertools import pairwise

from guard.plugin import HAN, Text, stem

_TOKEN = re.compile(rf"[{HAN}]|[a-z]+(?:'[a-z]+)?|[?!]")
_WORD = re.compile(r"[a-z]{3,}(?!['a-z])|\d+")
_FIGURE = re.compile(r"\d+(?:[.:]\d+)?")
_FUNCTION_CHARACTERS = (
    "的了是我你您他她它们这那就都也还在有不没很太好吗呢吧啊呀哦啦嘛么什怎个一要会能可以"
    "和跟与把被给对到得着过说想去来上下里点些样真但而又再才让为所因如果今天"
)
_CONTENT_RUN = re.compile(rf"(?:(?![{_FUNCTION_CHARACTERS}])[{HAN}])+")
_FUNCTION_WORDS = frozenset(
    """the and you your yours are was were that this these those for with have has had not but
    what how why when where who which they them their she her his him our its can could would
    should will just about from into out off too very really some any all more most much many
    there here then than been being does did get got like know think want need going one now
    today also even still ever never because way thing things something anything good well yes
    yeah make time day bot please dont cant lol only over back after before again""".split()
)


def ngrams(folded: str) -> set[str]:
    """The words and word pairs of a folded text; each Chinese character counts as a word."""
    tokens = _TOKEN.findall(folded)
    return {*tokens, *map(" ".join, pairwise(tokens))}


def content_terms(folded: str) -> set[str]:
    """What a folded text is about: English stems, numbers, Chinese characters and their pairs."""
    terms = set(map(stem, set(_WORD.findall(folded)) - _FUNCTION_WORDS))
    if not folded.isascii():
        for run in _CONTENT_RUN.findall(folded):
            terms.update(run, map("".join, pairwise(run)))
    return terms


def topic(text: Text) -> set[str]:
    """The content terms of a whole text, for `Text.read`."""
    return content_terms(text.folded)


def weight(terms: set[str]) -> float:
    """How many words some terms amount to. A lone Chinese character may be shared by chance."""
    return len(terms) - 0.65 * list(map(len, terms)).count(1)


def figures(text: Text) -> set[str]:
    """The numbers that a text writes in digits, for `Text.read`."""
    return set(_FIGURE.findall(text.folded))
