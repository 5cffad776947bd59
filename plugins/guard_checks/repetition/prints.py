"""Reduces a text to one character a word, so that texts compare at the speed of strings."""

import re
import zlib
from functools import cached_property, lru_cache
from pathlib import Path

from rapidfuzz import fuzz

from guard.plugin import HAN, Clause, Text, stem

_UNSPACED = rf"{HAN}\u3040-\u30ff\u0e00-\u0e7f"
_WORD = rf"[^\W{_UNSPACED}]+(?:'[a-z]+)?"
_UNIT = re.compile(f"[{_UNSPACED}]|{_WORD}")
_RUN = re.compile(f"([{_UNSPACED}]+)|({_WORD})")
_ASCII_WORD = re.compile(r"[a-z0-9_][a-z0-9_]*+(?:'[a-z]+)?")
_PRIVATE_PLANES = range(0xF0000, 0x10FFFE)
_CHARACTERS_A_WORD = 1.5
_LONGEST_COMPARED = 3000  # Fuzzy matching is quadratic; this much settles it.
_FEWEST_SHARED = 0.55
_CHANCE_MATCH = 50  # Unrelated phrases score up to this on their best alignment.


class Print:
    """A text's words outside code. A Chinese character counts as a word of its own."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self.line = _line(text.prose)
        self.content = content_of(self.line)
        """`line` without pronouns, particles and other words that rewording changes freely."""
        self.vocabulary = frozenset(self.content)

    @cached_property
    def phrases(self) -> list[tuple[Clause, str]]:
        """Each clause with its stretch of `line`."""
        prose = self._text.prose
        return [(clause, _line(prose[clause.start : clause.end])) for clause in self._text.clauses]

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Where ``line[first:last]`` stands in the text as it was given."""
        units = list(_UNIT.finditer(self._text.prose))
        return self._text.span(units[first].start(), units[last - 1].end())

    def covered_by(self, other: "Print") -> float:
        """The share of this text that the other one says too, in any order of clauses."""
        shared = len(self.vocabulary & other.vocabulary) / len(self.vocabulary)
        if shared < _FEWEST_SHARED:
            return 0.0
        if self.content in other.content:
            return 1.0
        source, covered, length = other.content[:_LONGEST_COMPARED], 0.0, 0
        for _, phrase in self.phrases:
            if length < _LONGEST_COMPARED and (words := content_of(phrase)):
                fit = fuzz.partial_ratio(words, source, score_cutoff=_CHANCE_MATCH) / 100
                covered += fit * min(len(words), len(source))
                length += len(words)
        # Shared words survive reordering; aligned clauses tell a rewording from a shared topic.
        return (shared + covered / max(1, length)) / 2


def content_of(line: str) -> str:
    """A line without its function words."""
    return line.translate(_function_words())


def size(line: str) -> float:
    """How many words a line is worth, whatever its script."""
    words = len(line.encode("utf-16-le")) // 2 - len(line)  # A word's sign takes two units.
    return words + (len(line) - words) / _CHARACTERS_A_WORD


def _line(prose: str) -> str:
    if prose.isascii():
        return "".join(map(_sign, _ASCII_WORD.findall(prose)))
    return "".join([unspaced or _sign(word) for unspaced, word in _RUN.findall(prose)])


@lru_cache(maxsize=16384)
def _sign(unit: str) -> str:
    return chr(_PRIVATE_PLANES[zlib.crc32(stem(unit).encode()) % len(_PRIVATE_PLANES)])


@lru_cache(maxsize=1)
def _function_words() -> dict[int, None]:
    listed = Path(__file__).with_name("function_words.txt").read_text(encoding="utf-8")
    return dict.fromkeys(map(ord, _line(listed)))
