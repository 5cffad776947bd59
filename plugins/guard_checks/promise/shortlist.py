"""Cuts a very long promise list down to what a turn may be about, before any of it is read."""

import re
from collections import Counter
from heapq import nlargest

from guard.plugin import Memory, Promise, Turn, commitments, fold

_MOST_RECORDS = 100
_FIGURE = re.compile(r"\d+")


def shortlist(records: list[Promise | Memory], turn: Turn) -> list[Promise | Memory]:
    """The records that share the rarest words with the reply and the message that it answers."""
    if len(records) <= _MOST_RECORDS:
        return records
    wanted: set[str] = set()
    for text in (turn.text, turn.asked):
        wanted |= commitments.spellings(text.read(commitments.whole_gist)) | _tokens(text.folded)
    shared = [wanted & _tokens(fold(f"{each.name or ''} {each.text}")) for each in records]
    counts = Counter(token for tokens in shared for token in tokens)
    scores = [sum(1 / counts[token] for token in tokens) for tokens in shared]
    best = nlargest(_MOST_RECORDS, range(len(records)), key=lambda n: (scores[n], n))
    return [records[number] for number in sorted(best)]


def _tokens(folded: str) -> set[str]:
    return commitments.tokens_in(folded).union(_FIGURE.findall(folded))
