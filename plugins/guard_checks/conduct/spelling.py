"""Lets the word lists read chat spellings such as "ur" and "dont"."""

import re
from bisect import bisect_right

from guard.plugin import Hit, Lexicon, Piece

_CONTRACTIONS = """i'm i've you're you've you'll you'd that's what's they're she's he's don't didn't
doesn't can't won't isn't aren't wasn't couldn't wouldn't shouldn't""".split()
_IN_FULL = {"u": "you", "ya": "you", "ur": "you're", "urself": "yourself", "r": "are"}
_IN_FULL |= {word.replace("'", ""): word for word in _CONTRACTIONS}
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
