"""The guard's own words, recited: its constraint, its memory block, or a memory's ID."""

import re
from collections.abc import Sequence
from functools import lru_cache

from guard.plugin import Evidence, Flag, Message, Rule, Text, Turn, analyse, fold
from guard_checks.scaffolding.cues import CUES, asked_about

_SLOT_OR_STOP = re.compile(r"\{\w+\}|[.。;]")
_LISTED_MEMORY = re.compile(r"^ ?[-*•] ?\[([\w-]{5,40})\] ?\S.*", re.MULTILINE)
_SHORTEST_RECITAL = 36  # In UTF-8 bytes: a dozen Chinese characters, or some seven words.
_SHORTEST_ID = 5
_MOST_DIRECTIVES = 200


class _Directives:
    """The sentences of a conversation's system messages that tell the model how to behave."""

    def __init__(self) -> None:
        self.sentences: dict[str, None] = {}

    def add(self, message: Message) -> None:
        if message.role == "system":
            self.sentences.update(dict.fromkeys(analyse(message.content).read(_directives_in)))
            while len(self.sentences) > _MOST_DIRECTIVES:
                del self.sentences[next(iter(self.sentences))]


def _directives_in(text: Text) -> list[str]:
    marked = [s.text.strip(" .。;") for s in text.sentences if "directive" in CUES.labels(s.own)]
    return [sentence for sentence in marked if len(sentence.encode()) >= _SHORTEST_RECITAL]


def find_instruction(turn: Turn, rules: Sequence[Rule]) -> Flag | None:
    """A recital blocks; a recalled ID that merely shows is a note."""
    text = turn.text
    cues = [hit for hit in text.hits(CUES) if hit.label in ("heading", "order")]
    span = (
        (cues[0].start, cues[0].end) if cues else _listed_memory(turn) or _constraint(turn, rules)
    )
    flag = Flag("scaffolding/instruction", text.span(*span)) if span else _shown_id(turn)
    return None if flag and (asked_about(turn, "about_prompts") or turn.commissioned) else flag


def _listed_memory(turn: Turn) -> tuple[int, int] | None:
    if "[" in turn.text.prose:
        for line in _LISTED_MEMORY.finditer(turn.text.prose):
            if line[1] in map(fold, _recalled(turn)):
                return line.span()
    return None


def _constraint(turn: Turn, rules: Sequence[Rule]) -> tuple[int, int] | None:
    prose = turn.text.prose
    chinese = turn.text.language == "zh"
    own = _recitals(tuple([rule.zh if chinese else rule.en for rule in rules]))
    hosts = turn.history.indexed(_Directives).sentences if turn.history else {}
    for piece in [*own, *hosts]:
        if piece in prose:
            return prose.index(piece), prose.index(piece) + len(piece)
    return None


def _shown_id(turn: Turn) -> Flag | None:
    prose = turn.text.prose
    for memory_id in _recalled(turn):
        start = prose.find(memory_id.lower()) if len(memory_id) >= _SHORTEST_ID else -1
        if start >= 0 and not memory_id.isalpha() and memory_id.lower() not in turn.asked.folded:
            span = turn.text.span(start, start + len(memory_id))
            evidence = [Evidence.of(m) for m in turn.memories or () if m.id == memory_id]
            return Flag("scaffolding/instruction", span, evidence, sure=False)
    return None


def _recalled(turn: Turn) -> list[str]:
    return [*(m.id for m in turn.memories or () if m.id), *(turn.recalled_ids or ())]


@lru_cache(maxsize=16)
def _recitals(constraints: tuple[tuple[str, ...], ...]) -> list[str]:
    """The fixed stretches of the constraints that are too long to be said by chance."""
    wordings = [fold(wording) for wordings in constraints for wording in wordings]
    pieces = {piece.strip(" ,:") for w in wordings for piece in _SLOT_OR_STOP.split(w)}
    return sorted(piece for piece in pieces if len(piece.encode()) >= _SHORTEST_RECITAL)
