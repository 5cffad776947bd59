"""What the compressor needs of the place where notes or memories are kept."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from guard.errors import GuardError, unknown
from guard.memory.upkeep.report import Report, Row

Mode = Literal["case", "summary", "delete"]


@dataclass(frozen=True)
class Entry:
    """A note or a memory, as the compressor sees it."""

    name: str
    text: str
    idle_days: float
    protected: str = ""
    """Why it must not be touched at all."""
    whole: str = ""
    """Why it must not be shortened."""


class Shelf(Protocol):
    """Where entries are kept."""

    def entries(self) -> Iterator[Entry]:
        """Every entry, without changing anything."""

    def dressed(self, entry: Entry, shortened: str, mode: Mode) -> str:
        """The whole text that would take the entry's place."""

    def locked(self) -> AbstractContextManager[object]:
        """Keeps other runs out."""

    def change(self, rows: Sequence[Row]) -> str:
        """Back up, then carry the rows out. Returns the backup's name."""

    def rollback(self, backup: str | None, *, apply: bool) -> Report:
        """Undo a run; by default the latest."""


def choose_run(runs: Sequence[str], backup: str | None, folder: Path) -> str:
    """The run that was named, or else the latest."""
    if not runs:
        raise GuardError(f"{folder}: nothing was compressed here")
    if backup is not None and backup not in runs:
        raise GuardError(unknown("backup", backup, runs))
    return backup or runs[-1]
