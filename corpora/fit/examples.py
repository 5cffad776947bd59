"""Turns labelled cases into the rows that one rule is fitted on."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guard.evaluation.cases import Case, read_cases
from guard.plugin import History, Turn
from guard_checks.brush_off.certain import find_empty
from guard_checks.conduct import Scene, scene_of
from guard_checks.conduct.model import BIAS
from guard_checks.conduct.signs import Signs

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

CHECKS = ("boundary", "sycophancy", "brush_off")
WORDING = "~"
"""Marks an n-gram of the reply among the feature names."""

_RAREST = 3  # A feature without a leaning must occur in so many cases.
# Another check's fault is seldom this one's too, but nobody has labelled that.
_OTHER_FAULT = 0.3
_ORDINARY = 2.5  # Ordinary turns are few among the cases, and nearly all of real traffic.


class Example(NamedTuple):
    """A case, read as the checks read it."""

    case: Case
    scene: Scene
    batch: str
    """Cases of one batch share a writer's habits, so they are held out together."""


@dataclass(frozen=True)
class Design:
    """A sparse matrix with a row for each candidate passage, grouped by example."""

    names: list[str]
    rows: Indices
    columns: Indices
    groups: Indices
    """For each row, which of `examples` it belongs to."""
    examples: Indices
    """Positions among all examples, of those that have a candidate."""
    labels: Floats
    importance: Floats


def read_examples(paths: Iterable[Path]) -> list[Example]:
    """The cases that bear on the three checks. A file's batch is its name without the language."""
    examples = []
    for path in paths:
        cases = list(read_cases(path))
        for case in [*cases, *_earlier_turns(cases)]:
            if (case.expect == "pass" or case.check in CHECKS) and not find_empty(case.turn):
                examples.append(Example(case, scene_of(case.turn), path.stem.rpartition("-")[0]))
    return examples


def _earlier_turns(cases: list[Case]) -> Iterator[Case]:
    """What the bot said earlier in the histories: ordinary replies, of which there are too few."""
    seen = {case.turn.reply for case in cases}
    for case in cases:
        history = list(case.turn.history or ())
        for number, message in enumerate(history):
            is_answer = number and message.role == "assistant" and case.check in CHECKS
            if is_answer and message.content not in seen:
                seen.add(message.content)
                turn = Turn(reply=message.content, history=History(history[:number]))
                yield Case(id=case.id, lang=case.lang, check="all", expect="pass", turn=turn)


def design(check: str, rule: str, signs: Signs, examples: Sequence[Example]) -> Design:
    """The matrix of one rule."""
    found = [(n, rows) for n, e in enumerate(examples) if (rows := _rows(signs, e.scene))]
    counts = Counter(name for _, rows in found for name in set().union(*rows))
    names = sorted({BIAS, *signs.named, *(name for name, n in counts.items() if n >= _RAREST)})
    column = {name: number for number, name in enumerate(names)}
    cells = [sorted(map(column.__getitem__, row & column.keys())) for _, rs in found for row in rs]
    cases = [examples[n].case for n, _ in found]
    return Design(
        names,
        rows=np.repeat(np.arange(len(cells)), [len(row) for row in cells]),
        columns=np.concatenate(cells),
        groups=np.repeat(np.arange(len(found)), [len(rows) for _, rows in found]),
        examples=np.array([n for n, _ in found]),
        labels=np.array([(c.check, c.rule) == (check, rule) for c in cases], dtype=float),
        importance=np.array([_importance(case, check, rule) for case in cases]),
    )


def _rows(signs: Signs, scene: Scene) -> list[set[str]]:
    candidates = list(signs.candidates(scene))
    shared = [BIAS, *signs.shared_features(scene)] if candidates else []
    return [{*shared, *c.features, *(WORDING + n for n in c.passage.ngrams)} for c in candidates]


def _importance(case: Case, check: str, rule: str) -> float:
    if case.check == "all":
        return _ORDINARY
    if case.expect == "pass" or (case.check, case.rule) == (check, rule):
        return 1.0
    return 0.0 if case.check == check else _OTHER_FAULT
