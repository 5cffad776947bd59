"""What every part of the store works through: transactions on cards that are up to date."""

import logging
import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, TypeVar

from guard.errors import GuardError
from guard.memory import journal
from guard.memory.cards import Cards
from guard.memory.journal import Change, Journal, read_change
from guard.settings import Settings

Result = TypeVar("Result")
Clock = Callable[[], datetime]

log = logging.getLogger("guard")


class Calendar:
    """The time, in the zone of the settings."""

    def __init__(self, settings: Settings, clock: Clock | None) -> None:
        self._zone = settings.zone
        self._clock = clock or (lambda: datetime.now(UTC))

    def moment(self, given: datetime | None = None) -> datetime:
        """A time with its zone, or the present. One without a zone is taken as local."""
        time = self._clock() if given is None else given
        if not isinstance(time, datetime):
            raise GuardError(f"a time should be a datetime, not {type(time).__name__}")
        return time if time.tzinfo else time.replace(tzinfo=self._zone)

    def local(self, given: datetime | None = None) -> datetime:
        """A time, or the present, as a local clock shows it."""
        return self.moment(given).astimezone(self._zone)

    def day(self, given: datetime | None = None) -> date:
        """The local day of a time, or today."""
        return self.local(given).date()


class Edit:
    """A write under way. What it records shows in `cards` at once."""

    def __init__(self, cards: Cards, now: datetime) -> None:
        self.cards = cards
        self.now = now
        self.lines: list[bytes] = []

    def record(self, op: str, **effects: Any) -> None:
        """Make one `Change`."""
        change = Change(at=self.now, op=op, **effects)
        self.cards.apply(change)
        self.lines.append(change.line())


class Source(ABC):
    """A guard folder, either shared with other writers or only looked at."""

    until: datetime | None = None
    """The time after which the journal is not read."""

    def __init__(self, path: Path, settings: Settings, calendar: Calendar) -> None:
        self.path = path
        self.settings = settings
        self.calendar = calendar
        self.journal = Journal(path / journal.FILE_NAME)
        self._mutex = threading.RLock()
        self._closed = False

    @abstractmethod
    def read(self, query: Callable[[Cards], Result]) -> Result:
        """Run a query on cards that hold the whole journal."""

    @abstractmethod
    def write(self, decide: Callable[[Edit], Result], *, sync: bool = True) -> Result:
        """Let a function record changes, and keep them."""

    @abstractmethod
    def exclusively(self, act: Callable[[Cards], Result]) -> Result:
        """Act on cards that are up to date, outside a transaction, while no one else writes."""

    @abstractmethod
    def _release(self) -> None:
        """Close the cards."""

    def cache(self, fill: Callable[[Cards], Result]) -> Result:
        """Let a function change what only the cards hold."""

        def keep(cards: Cards) -> Result:
            with transaction(cards):
                return fill(cards)

        return self.exclusively(keep)

    def rehearse(self, decide: Callable[[Edit], Result]) -> Result:
        """What `write` would return, with nothing kept."""

        def undone(cards: Cards) -> Result:
            result = decide(Edit(cards, self.calendar.moment()))
            cards.db.rollback()
            return result

        return self.cache(undone)

    def close(self) -> None:
        """Let go of the folder."""
        with self._mutex:
            self._closed = True
            self._release()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """One thread's use of the folder, with the disk's failures restated."""
        with self._mutex:
            if self._closed:
                raise GuardError(f"the store at {self.path} is closed")
            try:
                yield
            except OSError as error:
                cause = error.strerror or error
                raise GuardError(f"{error.filename or self.path}: {cause}") from error
            except sqlite3.Error as error:
                raise GuardError(f"{self.path}: {error}") from error
            except UnicodeEncodeError:
                raise GuardError("an ID holds a lone surrogate, which is no text") from None


@contextmanager
def transaction(cards: Cards, mode: str = "IMMEDIATE") -> Iterator[None]:
    """Commit on success and roll back on any failure, that of the commit included."""
    cards.db.execute(f"BEGIN {mode}")
    try:
        yield
        cards.db.commit()
    except BaseException:
        cards.db.rollback()
        raise


def replay(source: Journal, cards: Cards, until: datetime | None = None) -> None:
    """Apply what the cards lack, from the start if they were made from another journal."""
    position = cards.position
    if source.unread(position) is None:
        cards.clear()
        position = source.start()
    for line in source.lines(position):
        if (change := read_change(line)) is None:
            log.warning("%s: skipped a damaged line at byte %d", source.path, position.offset)
        elif until is not None and change.at > until:
            break
        else:
            cards.apply(change)
        position = position.after(line)
    cards.position = position
