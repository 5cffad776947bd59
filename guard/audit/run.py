"""One audit, from files to results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from guard.audit.checking import Checker, Checking, check_batch
from guard.audit.intake import Intake, Reading
from guard.audit.parts import Part, size_of
from guard.audit.results import Results
from guard.audit.source import Input
from guard.audit.workers import Mapper

# Batches are the same however many workers there are, and so the results are too.
_BATCH_SIZE = 60_000


def audit(
    inputs: Sequence[Input],
    results: Results,
    reading: Reading,
    checking: Checking,
    mapper: Mapper = map,
    on_progress: Callable[[], None] = lambda: None,
) -> None:
    """Check every reply, and add to ``results`` in the order of the input."""
    rules = Checker(checking).verifier.rules  # Bad settings fail here, before anything is read.
    results.checks = sorted({rule.check for rule in rules})
    whole = checking.strict or checking.memory is not None
    intake = Intake(reading, results, zone=checking.settings.zone, whole=whole)
    parts = (part for given in inputs for part in intake.parts(given))
    for checked in mapper(partial(check_batch, checking), _batches(parts)):
        results.add(checked)
        on_progress()


def _batches(parts: Iterable[Part]) -> Iterator[list[Part]]:
    batch: list[Part] = []
    size = 0
    for part in parts:
        batch.append(part)
        size += sum(map(size_of, part.entries))
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
