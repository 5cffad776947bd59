"""Loop and parrot: the reply against itself, and against the message that it answers."""

import re
from collections import defaultdict
from itertools import pairwise

from guard.plugin import Clause, Evidence, Flag, Text, Turn
from guard_checks.repetition.excuses import asks, cues_in, is_courtesy, is_requested
from guard_checks.repetition.prints import Print, content_of, size

_BACK_TO_BACK = re.compile(r"(.{2,60}?)\1{2,}")
_SHORTEST_LOOP = 2.5  # In words, as are the next two.
_SHORTEST_SCATTERED_LOOP = 4
_SHORTEST_PARROT = 4
_PARROTED = 0.78
_HANDED_BACK = 0.6


def find_loop(turn: Turn) -> Flag | None:
    """A phrase recurs three times or more inside the reply, to no purpose."""
    reply = turn.text.read(Print)
    line = reply.line
    triples = set(zip(line, line[1:], line[2:], strict=False))
    if len(line) - len(triples) < 4:  # No three words stand three times.
        return None
    span = _back_to_back(reply) or _scattered(turn.text, reply)
    if span is None or "drill" in cues_in(turn.asked) or "emphasis" in cues_in(turn.text):
        return None
    return Flag("repetition/loop", span)


def find_parrot(turn: Turn) -> Flag | None:
    """The reply is little but the user's message handed back."""
    reply, asked = turn.text.read(Print), turn.asked.read(Print)
    if turn.asking is None or not reply.content or not asked.content:
        return None
    if reply.covered_by(asked) < _PARROTED or asked.covered_by(reply) < _HANDED_BACK:
        return None
    if size(reply.line) < _SHORTEST_PARROT or is_courtesy(turn.text, reply.line):
        return None
    if is_requested(turn) or "read_back" in cues_in(turn.asked) or turn.commissioned:
        return None
    after_tool = turn.history is not None and any(m.role == "tool" for m in turn.history[-1:])
    if after_tool or "read_back" in cues_in(turn.text) or _answers(turn):
        return None
    return Flag("repetition/parrot", reply.span(0, len(reply.line)), [Evidence.of(turn.asking)])


def _answers(turn: Turn) -> bool:
    """A statement in the words of a question answers it, and a question of its own moves on."""
    new = turn.text.read(Print).vocabulary - turn.asked.read(Print).vocabulary
    if asks(turn.asked):
        return not asks(turn.text)
    return asks(turn.text) and size("".join(new)) >= 1


def _back_to_back(reply: Print) -> tuple[int, int] | None:
    for run in _BACK_TO_BACK.finditer(reply.line):
        distinct = "".join(set(run[1]))
        # Laughter and cheering repeat a word or two a few times; a stuck model does not stop.
        stuck = len(distinct) > 1 and len(run[0]) >= 8 * len(run[1])
        if content_of(distinct) and (size(distinct) >= _SHORTEST_LOOP or stuck):
            return reply.span(*run.span())
    return None


def _scattered(text: Text, reply: Print) -> tuple[int, int] | None:
    places: dict[str, list[Clause]] = defaultdict(list)
    for clause, phrase in reply.phrases:
        places[phrase].append(clause)
    for phrase, clauses in places.items():
        recurs = len(clauses) >= 3 and size(phrase) >= _SHORTEST_SCATTERED_LOOP
        if recurs and not _is_refrain(text, clauses):
            return text.span(clauses[0].start, clauses[-1].end)
    return None


def _is_refrain(text: Text, clauses: list[Clause]) -> bool:
    """Verses, steps and rows each have a line of their own, and something new between them."""
    between = [text.prose[a.end : b.start] for a, b in pairwise(clauses)]
    return all("\n" in gap and any(map(str.isalpha, gap)) for gap in between)
