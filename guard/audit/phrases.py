"""The phrases of a reply, for counting which of them the bot says most."""

import re

from guard.text import HAN, Text

_UNIT = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:'\w+)?")
_FEWEST_UNITS, _LONGEST = 4, 80


def phrases_in(text: Text) -> list[str]:
    """Each clause of four words or Chinese characters at least, once, as it was written."""
    clauses = (
        text.original(clause.start, clause.end)
        for clause in text.clauses
        if len(clause.own) <= _LONGEST and len(_UNIT.findall(clause.own)) >= _FEWEST_UNITS
    )
    return list(dict.fromkeys(clause[0].upper() + clause[1:] for clause in clauses))
