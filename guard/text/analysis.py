"""A text analysed once, for every check that reads it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from guard.text.clauses import SCOPE, Clause, Piece, split_clauses, split_sentences
from guard.text.folding import fold_with_origins
from guard.text.language import Language, detect_language
from guard.text.lexicon import Hit, Lexicon
from guard.text.quoting import mask_code, mask_quotations
from guard.text.words import Word, cut

Span = tuple[int, int]
Reading = TypeVar("Reading")

_START = attrgetter("start")
_SHORT = 600


class Text:
    """Each part is worked out on first use. Offsets count in `folded`; `span` maps them back."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.folded, self._origins = fold_with_origins(raw)
        self._readings: dict[object, Any] = {}

    @cached_property
    def prose(self) -> str:
        """`folded` with code masked."""
        return mask_code(self.folded)

    @cached_property
    def own(self) -> str:
        """`folded` with code and quotations masked: what the writer says in their own voice."""
        return mask_quotations(self.prose)

    @cached_property
    def language(self) -> Language | None:
        """The main language of the prose; `None` if it has no letters."""
        return detect_language(self.prose)

    @cached_property
    def sentences(self) -> list[Piece]:
        """The sentences, in order."""
        return split_sentences(self.folded, self.own)

    @cached_property
    def clauses(self) -> list[Clause]:
        """The clauses of all sentences, in order."""
        numbered = enumerate(self.sentences)
        return [clause for number, piece in numbered for clause in split_clauses(piece, number)]

    @cached_property
    def words(self) -> list[Word]:
        """The words outside code, quoted ones included."""
        return cut(self.prose)

    @property
    def commissions(self) -> bool:
        """Whether it asks for fiction, a script or a translation."""
        return any(hit.label == "commission" for hit in self.hits(SCOPE))

    def hits(self, lexicon: Lexicon) -> list[Hit]:
        """What a lexicon finds in the writer's own words, sentence by sentence."""
        if lexicon not in self._readings:
            self._readings[lexicon] = [
                hit for piece in self.sentences for hit in lexicon.scan(piece.own, piece.start)
            ]
        hits: list[Hit] = self._readings[lexicon]
        return hits

    def read(self, reader: "Callable[[Text], Reading]") -> Reading:
        """``reader(self)``, remembered with this text. Pass the same function each time."""
        if reader not in self._readings:
            self._readings[reader] = reader(self)
        reading: Reading = self._readings[reader]
        return reading

    def words_in(self, start: int, end: int) -> list[Word]:
        """The words that start within a stretch."""
        words = self.words
        return words[bisect_left(words, start, key=_START) : bisect_left(words, end, key=_START)]

    def clause_at(self, position: int) -> Clause:
        """The clause at or before a position, in a text that has clauses."""
        return self.clauses[max(0, bisect_right(self.clauses, position, key=_START) - 1)]

    def span(self, start: int, end: int) -> Span:
        """Where a stretch of `folded` stands in the text as it was given."""
        if start >= end:
            position = self._origins[start] if start < len(self._origins) else len(self.raw)
            return position, position
        return self._origins[start], self._origins[end - 1] + 1

    def original(self, start: int, end: int) -> str:
        """A stretch of `folded` as it was written."""
        return self.raw[slice(*self.span(start, end))]


# Sources recur every turn. Long ones get fewer places, which bounds the memory held.
_short_texts = lru_cache(maxsize=1024)(Text)
_long_texts = lru_cache(maxsize=48)(Text)


def analyse(raw: str) -> Text:
    """The analysis of a text, shared with whoever asked for the same text lately."""
    return _short_texts(raw) if len(raw) <= _SHORT else _long_texts(raw)


def forget_analyses() -> None:
    """Drop every text that this process remembers."""
    _short_texts.cache_clear()
    _long_texts.cache_clear()
