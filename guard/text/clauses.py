"""Splits text into sentences and clauses, and marks how far each clause is asserted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from guard.text.folding import HAN
from guard.text.lexicon import Lexicon

SCOPE = Lexicon(Path(__file__).with_name("scope"))

# Patterns run on one sentence at a time, so this bound keeps the whole analysis linear.
LONGEST_SENTENCE = 500

# Each branch opens with a plain character, which lets the engine skip to the next of them.
_SENTENCE_END = re.compile(
    r"。[。!?….~]*+|![。!?….~]*+|\?[。!?….~]*+|…[。!?….~]*+|\n|~~*+(?!\d)|\.\.++[!?]*"
    rf"|\.(?<!\b[dm]r\.)(?<!\bmrs\.)(?<!\b(?:ms|st|vs)\.)(?<!\b[a-z]\.[a-z]\.)(?=[\s*){HAN}]|$)"
)
_CLAUSE_END = re.compile(
    r"[,:;*()—– \u2600-\u27bf\U0001f300-\U0001faff]"
    # Not inside a number; and a space only before "but" or a dash, or between Chinese characters.
    rf"(?:(?<! )(?!(?<=\d[,:])\d)|(?<= )(?:-+ |(?=but )|(?<=[{HAN}] )(?=[{HAN}])))"
)
_CONTENT = re.compile(r"[\w\ue000\ue001]")
# These hold to the end of the sentence; the other marks end with their clause.
_LASTING = frozenset({"supposed", "reported"})
_MARKS = _LASTING | {"asked", "negated", "hedged"}


# Not frozen only because that makes them several times dearer to build. They are shared: read only.
@dataclass(slots=True, unsafe_hash=True)
class Piece:
    """A stretch of a text, with its offsets in the folded text."""

    start: int
    end: int
    text: str
    own: str
    """The same characters with code and quotations masked."""


@dataclass(slots=True, unsafe_hash=True)
class Clause(Piece):
    """A clause without its closing punctuation. Each mark says that a cue for it is present."""

    sentence: int
    asked: bool = False
    negated: bool = False
    supposed: bool = False
    hedged: bool = False
    reported: bool = False
    """It follows words that give it to a third party, such as "they say"."""

    @property
    def asserted(self) -> bool:
        """Whether the speaker states it, rather than asking, supposing or reporting it."""
        return not (self.asked or self.supposed or self.reported)


def split_sentences(folded: str, own: str) -> list[Piece]:
    """The sentences, each with its closing punctuation."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(own)), len(own)]
    spans = [
        (start, min(right, start + LONGEST_SENTENCE))
        for left, right in pairwise(cuts)
        for start in range(left, right, LONGEST_SENTENCE)
    ]
    return [Piece(a, b, folded[a:b], own[a:b]) for a, b in _trimmed(own, spans, " \n")]


def split_clauses(sentence: Piece, number: int) -> list[Clause]:
    """The clauses of the sentence with that number, with their scope."""
    own, offset = sentence.own, sentence.start
    edges = [0, *(edge for end in _CLAUSE_END.finditer(own) for edge in end.span()), len(own)]
    clauses = [
        Clause(offset + a, offset + b, sentence.text[a:b], own[a:b], number)
        for a, b in _trimmed(own, zip(edges[::2], edges[1::2], strict=True), " 。!?….~")
    ]
    for cue in SCOPE.scan(own, offset):
        for clause in clauses if cue.label in _MARKS else ():
            if cue.start < clause.end and (cue.start >= clause.start or cue.label in _LASTING):
                setattr(clause, cue.label, True)
    if clauses and "?" in own[-4:]:
        clauses[-1].asked = True
    return clauses


def _trimmed(own: str, spans: Iterable[tuple[int, int]], padding: str) -> list[tuple[int, int]]:
    """The spans that say something, without their padding."""
    return [
        (end - len(piece.lstrip(padding)), start + len(piece.rstrip(padding)))
        for start, end in spans
        if _CONTENT.search(piece := own[start:end])
    ]
