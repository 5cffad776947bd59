"""Lets the word lists read chat spellings such as "ur" and "dont"."""

import re
from bisect import bisect_right

from guard.plugin import Hit, Lexicon, Piece

_IN_FULL = {
    **{"u": "you", "ya": "you", "ur": "you're", "urself": "yourself", "r": "are", "im": "i'm"},
    **{"ive": "i've", "youre": "you're", "youve": "you've", "youll": "you'll", "youd": "you'd"},
    **{"thats": "that's", "whats": "what's", "theyre": "they're", "shes": "she's", "hes": "he's"},
    **{f"{stem}nt": f"{stem}n't" for stem in "do did does ca wo is are was could would".split()},
}
_SHORTHAND = re.compile(rf"(?<![a-z'])(?:{'|'.join(_IN_FULL)})(?![a-z'])")


def scan(lexicon: Lexicon, sentence: Piece) -> list[Hit]:
    """What a lexicon finds in a sentence, read as if it were spelt in full."""
    if _IN_FULL.keys().isdisjoint(sentence.own.split()):
        return lexicon.scan(sentence.own, sentence.start)
    ends, gains = [0], [0]
    for word in _SHORTHAND.finditer(sentence.own):
        gains.append(gains[-1] + len(_IN_FULL[word[0]]) - len(word[0]))
        ends.append(word.end() + gains[-1])

    def written(position: int) -> int:
        return min(
            sentence.end, sentence.start + position - gains[bisect_right(ends, position) - 1]
        )

    in_full = _SHORTHAND.sub(lambda word: _IN_FULL[word[0]], sentence.own)
    hits = lexicon.scan(in_full)
    return [Hit(hit.label, written(hit.start), written(hit.end), hit.text) for hit in hits]
