"""One audit, from files to results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from guard.audit.checking import Checking, check_batch, checker_for
from guard.audit.intake import Intake, Reading
from guard.audit.parts import Part, size_of
from guard.audit.results import Results
from guard.audit.source import Input
from guard.audit.workers import Mapper

# Batches are the same however many workers there are, and so the results are too.
_BATCH_SIZE = 60_000
_BATCH_SIZE_WITH_A_STORE = 2_000_000  # Each batch may cost a replay of its journal.


def audit(
    inputs: Sequence[Input],
    results: Results,
    reading: Reading,
    checking: Checking,
    mapper: Mapper = map,
    on_progress: Callable[[float], None] = lambda share: None,
) -> None:
    """Check every reply, and add to ``results`` in the order of the input."""
    has_store = checking.memory is not None
    intake = Intake(
        reading, results, zone=checking.settings.zone, whole=checking.strict or has_store
    )
    batches = _batches(intake.parts(inputs), _BATCH_SIZE_WITH_A_STORE if has_store else _BATCH_SIZE)
    with closing(checker_for(checking)) as checker:
        results.checks = sorted({rule.check for rule in checker.verifier.rules})
        for checked in mapper(partial(check_batch, checking), batches):
            results.add(checked)
            on_progress(intake.share_read())


def _batches(parts: Iterable[Part], limit: int) -> Iterator[list[Part]]:
    batch: list[Part] = []
    size = 0
    for part in parts:
        batch.append(part)
        size += sum(map(size_of, part.entries))
        if size >= limit:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
