"""Words the one line that goes back to the model."""

import re

from guard.rules import Rule
from guard.text import Language, shorten

LONGEST_CONSTRAINT = 160

_SLOT = re.compile(r"\{(quote|evidence)\}")
# Quoted words must not be able to close their quotation marks, or pass for markup.
_DEFUSED = str.maketrans('"“”「」`<>', "''''''‹›")
_SHORTEST_QUOTATION = 12
_LONGEST_QUOTATION = {"zh": 40, "en": 70}


def word_constraint(rule: Rule, language: Language | None, **quotable: str) -> str:
    """The rule's first wording that fits and for which all that it quotes is at hand."""
    chinese = language == "zh"
    wordings = rule.zh if chinese else rule.en
    for wording in wordings[:-1]:
        slots = _SLOT.findall(wording)
        room = LONGEST_CONSTRAINT - len(_SLOT.sub("“”", wording))
        at_hand = all(quotable[slot].strip() for slot in slots)
        if at_hand and room >= _SHORTEST_QUOTATION * len(slots):
            return _filled(wording, {slot: quotable[slot] for slot in slots}, room, chinese)
    return shorten(wordings[-1], LONGEST_CONSTRAINT)


def _filled(wording: str, quotations: dict[str, str], room: int, chinese: bool) -> str:
    longest, marks = (
        (_LONGEST_QUOTATION["zh"], "“”") if chinese else (_LONGEST_QUOTATION["en"], '""')
    )
    fitted = {}
    # The shorter goes first, and leaves what it does not need to the longer.
    for done, (slot, words) in enumerate(sorted(quotations.items(), key=lambda q: len(q[1]))):
        share = min(longest, room // (len(quotations) - done))
        fitted[slot] = shorten(words.translate(_DEFUSED), share)
        room -= len(fitted[slot])
    line = _SLOT.sub(lambda slot: marks[0] + fitted[slot[1]] + marks[1], wording)
    return shorten(line, LONGEST_CONSTRAINT)
