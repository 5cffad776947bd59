"""Where batches are checked: here, in local processes, or on a Dask cluster."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from guard.audit.parts import Part
from guard.audit.results import Checked
from guard.errors import GuardError, require

Work = Callable[[list[Part]], Checked]
Mapper = Callable[[Work, Iterable[list[Part]]], Iterator[Checked]]
"""Like `map`: lazy, and in order."""

_CONNECT_SECONDS = 10
_MOST_PROCESSES = 61  # Windows can wait on no more.


def workers(jobs: int = 1, scheduler: str | None = None) -> AbstractContextManager[Mapper]:
    """``jobs=0`` is one process a core. On leaving, only the batches under way are finished."""
    if scheduler is not None:
        return _cluster(scheduler)
    count = min(jobs or os.cpu_count() or 1, _MOST_PROCESSES)
    return nullcontext(map) if count == 1 else _processes(count)


@contextmanager
def _processes(count: int) -> Iterator[Mapper]:
    # Ctrl-C reaches the whole process group, and is the parent's to handle.
    deaf = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(count, initializer=deaf) as pool:
        try:
            yield partial(_in_order, pool.submit, count)
        except BrokenExecutor:
            raise GuardError("a worker process died, perhaps for lack of memory") from None
        finally:
            # A worker killed halfway through sending its result would hang the pool for good.
            pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Mapper]:
    distributed = require("distributed", extra="dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GuardError(f"cannot reach {address}: {error}", field="--scheduler") from None
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise GuardError(f"{address} has no workers", field="--scheduler")

        def submit(work: Work, batch: list[Part]) -> Any:
            # Dask would search a list argument for tasks, item by item.
            return client.submit(partial(work, batch), pure=False)

        try:
            yield partial(_in_order, submit, threads)
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise GuardError(f"the cluster lost the work: {error}", field="--scheduler") from None


def _in_order(
    submit: Callable[..., Any], count: int, work: Work, batches: Iterable[list[Part]]
) -> Iterator[Checked]:
    """Only a few batches a worker are under way at a time, which keeps memory flat."""
    pending: deque[Any] = deque()
    for batch in batches:
        pending.append(submit(work, batch))
        if len(pending) > 2 * count:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
