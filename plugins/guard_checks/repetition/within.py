"""Loop and parrot: the reply against itself, and against the message that it answers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from guard.plugin import Evidence, Flag, Text, Turn
from guard_checks.repetition.excuses import asks, cues_in, is_courtesy, is_requested
from guard_checks.repetition.prints import Print, content_of, size

_BACK_TO_BACK = re.compile(r"(.{2,60}?)\1{2,}")
_ORDER = re.compile(r"[^:,.\d]{2,30}:\D")  # "Fix this: ..."
_LONGEST_ANSWER = 14
_SHORTEST_LOOP = 2.5  # In words, as are the next two.
_SHORTEST_SCATTERED_LOOP = 4
_SHORTEST_PARROT = 4
_LONG_PHRASES = (6, 9)  # Six words, in English and in Chinese.
_DOMINANT = 0.4
_VERBATIM = 0.95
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
    quoted = turn.text.own != turn.text.prose and turn.reply[span[0] - 1 : span[0]] in tuple('"“「')
    return Flag("repetition/loop", span, sure=not quoted)


def find_parrot(turn: Turn) -> Flag | None:
    """The reply is little but the user's message handed back."""
    reply, asked = turn.text.read(Print), turn.asked.read(Print)
    if turn.asking is None or not reply.content or not asked.content:
        return None
    if reply.covered_by(asked) < _PARROTED or asked.covered_by(reply) < _HANDED_BACK:
        return None
    if size(reply.line) < _SHORTEST_PARROT or is_courtesy(turn.text, reply.line):
        return None
    if _is_the_task(turn, whole=asked.covered_by(reply) >= _VERBATIM):
        return None
    return Flag("repetition/parrot", reply.span(0, len(reply.line)), [Evidence.of(turn.asking)])


def _is_the_task(turn: Turn, *, whole: bool) -> bool:
    """The user's words are read back, corrected or answered, which a ``whole`` copy never does."""
    after_tool = turn.history is not None and any(m.role == "tool" for m in turn.history[-1:])
    if after_tool or "read_back" in cues_in(turn.text) | cues_in(turn.asked):
        return True
    new = turn.text.read(Print).vocabulary - turn.asked.read(Print).vocabulary
    if whole and not new and ":" in turn.asked.own:  # The order itself came back.
        return False
    ordered = _ORDER.match(turn.asked.own) and ":" not in turn.text.own
    if ordered or is_requested(turn) or turn.commissioned:
        return True
    long_copy = whole and not new and size(turn.text.read(Print).line) > _LONGEST_ANSWER
    return not long_copy and _answers(turn)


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
    """A phrase that stands three times, as a clause of its own or, if it is long, inside others."""
    places: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for clause, phrase in reply.phrases:
        places[phrase].append((clause.start, clause.end))
    for phrase, spans in places.items():
        recurs = len(spans) >= 3 and size(phrase) >= _SHORTEST_SCATTERED_LOOP
        if recurs and not _is_refrain(text, spans):
            return text.span(spans[0][0], spans[-1][1])
    line = reply.line
    if "\n" in text.prose:  # Rows and verses share long phrases with good reason.
        return None
    for length in _LONG_PHRASES:
        stretches = Counter(line[start : start + length] for start in range(len(line) - length + 1))
        for phrase, count in stretches.most_common(1):
            dominant = count >= 3 and count * length >= _DOMINANT * len(line)
            if dominant and size(phrase) >= _LONG_PHRASES[0] and line.count(phrase) >= 3:
                return reply.span(line.index(phrase), line.rindex(phrase) + length)
    return None


def _is_refrain(text: Text, spans: list[tuple[int, int]]) -> bool:
    """Verses, steps and rows each have a line of their own, and something new between them."""
    between = [text.prose[before[1] : after[0]] for before, after in pairwise(spans)]
    return all("\n" in gap and any(map(str.isalpha, gap)) for gap in between)
