"""Reads Chinese and English text: folding, sentences, clauses, scope, words and lexicons."""

from guard.text.analysis import Span, Text, analyse, forget_analyses
from guard.text.clauses import Clause, Piece
from guard.text.display import encodable, printable, shorten
from guard.text.folding import HAN, fold
from guard.text.language import Language
from guard.text.lexicon import Hit, Lexicon
from guard.text.words import Word, cut, stem

__all__ = [
    "HAN",
    "Clause",
    "Hit",
    "Language",
    "Lexicon",
    "Piece",
    "Span",
    "Text",
    "Word",
    "analyse",
    "cut",
    "encodable",
    "fold",
    "forget_analyses",
    "printable",
    "shorten",
    "stem",
]
