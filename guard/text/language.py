"""Tells Chinese and English from each other, and both from every other language."""

import re
from typing import Literal

from guard.text.folding import HAN

Language = Literal["zh", "en", "other"]

_HAN = re.compile(f"[{HAN}]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
_LATIN_WORD = re.compile(r"[a-z][a-z']*")
_TWO_LATIN_WORDS = re.compile(r"[a-z][ ,]+[a-z]")
# Two letters in a row, because kaomoji borrow single letters from many scripts.
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3041-\u30fa\uac00-\ud7af]{2,}")
_VIETNAMESE = re.compile(r"[\u1ea0-\u1ef9]")
_ENGLISH = frozenset(
    """the and you your is are was were it it's that this to of for with have has not but what
    how i i'm you're don't be my we they on at if can will just about from he she her his""".split()
)
# Frequent words of other languages in Latin script that are no English words.
_FOREIGN = frozenset(
    """el los las que una por para pero como muy estas esta estoy del tu te es en de lo mi y hola
    gracias le les des du et est je vous pas une dans avec pour c'est qui ca tres suis bonjour
    merci der das und ist nicht ich ein eine mit dir dich sehr wie auch zu hast bist danke il che
    di sono della piu questo grazie nao voce um uma com muito obrigado eu het een ik niet jij
    yang tidak kamu saya aku itu ini dengan bir bu ve cok icin nie jest sie czy""".split()
)


def detect_language(folded: str) -> Language | None:
    """The main language of a folded text; `None` if it has no letters."""
    words = _LATIN_WORD.findall(folded)
    if not folded.isascii():
        han = sum(map(len, _HAN.findall(folded)))
        other = sum(map(len, _OTHER_SCRIPT.findall(folded)))
        japanese = len(_KANA.findall(folded)) > max(2, han / 3)
        if japanese or other > han + 3 * len(words) or len(_VIETNAMESE.findall(folded)) > 1:
            return "other"
        if han and han >= len(words):
            return "zh"
    if not words:
        return None
    foreign = len(_FOREIGN.intersection(words))
    return "other" if foreign > max(1, 2 * len(_ENGLISH.intersection(words))) else "en"


def languages_in(folded: str) -> tuple[Language, ...]:
    """The languages whose word lists could match a folded text, which may mix the two."""
    if folded.isascii() or not _HAN.search(folded):
        return ("en",)
    return ("zh", "en") if _TWO_LATIN_WORDS.search(folded) else ("zh",)
