"""Holds exchanges between calls, for a host that cannot hold them itself."""

import threading
import time
from collections import OrderedDict

from guard.chat.exchange import Exchange
from guard.errors import GuardError

MOST_EXCHANGES = 4096
SECONDS_KEPT = 900


class Exchanges:
    """The exchanges that were kept lately, by ID."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: OrderedDict[str, tuple[Exchange, float]] = OrderedDict()

    def keep(self, exchange: Exchange) -> None:
        """Hold an exchange for a quarter of an hour, or until too many newer ones have come."""
        with self._lock:
            self._kept.pop(exchange.id, None)
            self._kept[exchange.id] = exchange, time.monotonic()
            self._prune()

    def get(self, exchange_id: str) -> Exchange:
        """The exchange with that ID."""
        with self._lock:
            self._prune()
            if exchange_id not in self._kept:
                raise GuardError("unknown, or no longer kept; receive again", field="exchange")
            return self._kept[exchange_id][0]

    def forget(self, user: str) -> None:
        """Drop those that answer a person or hold something about them."""
        with self._lock:
            for exchange, _ in list(self._kept.values()):
                sources = (exchange, *(exchange.memories or ()), *(exchange.promises or ()))
                if any(getattr(source, "user", None) == user for source in sources):
                    del self._kept[exchange.id]

    def _prune(self) -> None:
        cutoff = time.monotonic() - SECONDS_KEPT
        while self._kept and (
            len(self._kept) > MOST_EXCHANGES or next(iter(self._kept.values()))[1] < cutoff
        ):
            self._kept.popitem(last=False)
