"""Lets the replies that are being written in one group at the same moment see one another."""

import threading
import time
from collections import deque
from weakref import WeakSet, WeakValueDictionary

from guard.activity import ChatKey

_SECONDS_UNDER_WAY = 120
"""A draft that passed and was not sent within this time never will be."""


class Floors:
    """One floor for each group that has an open exchange. Nothing outlives the exchanges."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._floors: WeakValueDictionary[ChatKey, WeakSet[Seat]] = WeakValueDictionary()

    def join(self, chat: ChatKey, *, sees_sent: bool) -> "Seat":
        """A seat for a new exchange, whose history may or may not show what others send."""
        with self._lock:
            floor: WeakSet[Seat] = WeakSet()
            if chat.group is not None:
                floor = self._floors.setdefault(chat, floor)
            floor.add(seat := Seat(floor, self._lock, sees_sent))
        return seat


class Seat:
    """One exchange's place on the floor."""

    def __init__(self, floor: "WeakSet[Seat]", lock: threading.Lock, sees_sent: bool) -> None:
        self._floor, self._lock = floor, lock
        self._missed: deque[str] = deque(maxlen=0 if sees_sent else 10)
        self._draft: str | None = None
        self._since = 0.0

    def hold(self, draft: str | None) -> tuple[str, ...]:
        """Put a draft forward, or withdraw it, and learn in the same step what the others say."""
        with self._lock:
            self._draft, self._since = draft, time.monotonic()
            lately = self._since - _SECONDS_UNDER_WAY
            others = [s for s in self._floor if s is not self and s._draft and s._since > lately]
            others.sort(key=lambda seat: seat._since)
            return (*self._missed, *(seat._draft or "" for seat in others))

    def sent(self, text: str) -> None:
        """The reply has gone out, and is in the history of those who read it live."""
        with self._lock:
            self._draft = None
            for seat in self._floor:
                if seat is not self and text:
                    seat._missed.append(text)
