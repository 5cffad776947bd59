"""Splits text into sentences and clauses, and marks how far each clause is asserted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a text, with its offsets in the folded text."""

    start: int
    end: int
    text: str
    own: str
    """The same characters with code and quotations masked."""


@dataclass(frozen=True, slots=True)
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
    cuts = [end.end() for end in _SENTENCE_END.finditer(own)]
    return [
        Piece(start, end, folded[start:end], own[start:end])
        for left, right in zip([0, *cuts], [*cuts, len(own)], strict=True)
        for piece in range(left, right, LONGEST_SENTENCE)
        for start, end in _trimmed(own, piece, min(right, piece + LONGEST_SENTENCE), " \n")
    ]


def split_clauses(sentence: Piece, number: int) -> list[Clause]:
    """The clauses of the sentence with that number, with their scope."""
    spans = list(_clause_spans(sentence.own))
    cues = SCOPE.scan(sentence.own)
    is_question = "?" in sentence.own[-4:]
    clauses = []
    for start, end in spans:
        marks = {
            cue.label: True
            for cue in cues
            if cue.start < end and (cue.start >= start or cue.label in _LASTING)
        }
        marks.pop("commission", None)
        if is_question and end == spans[-1][1]:
            marks["asked"] = True
        text, own = sentence.text[start:end], sentence.own[start:end]
        clauses.append(
            Clause(sentence.start + start, sentence.start + end, text, own, number, **marks)
        )
    return clauses


def _clause_spans(own: str) -> Iterator[tuple[int, int]]:
    start = 0
    for boundary in _CLAUSE_END.finditer(own):
        yield from _trimmed(own, start, boundary.start(), " 。!?….~")
        start = boundary.end()
    yield from _trimmed(own, start, len(own), " 。!?….~")


def _trimmed(own: str, start: int, end: int, padding: str) -> Iterator[tuple[int, int]]:
    """The span without its padding, or nothing if it says nothing."""
    piece = own[start:end]
    if _CONTENT.search(piece):
        yield end - len(piece.lstrip(padding)), start + len(piece.rstrip(padding))
