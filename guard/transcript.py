"""What a transcript reader is given, and what it yields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from guard.files import JsonRecord
from guard.records import Memory, Message, Promise


@dataclass(frozen=True, slots=True)
class Conversation:
    """One chat. A file's entries belong together for as long as theirs are equal."""

    id: str
    title: str | None = None
    group: str | None = None
    """The group's ID, where the format says that it is a group."""
    line: int = 0
    """Where it starts. This tells apart two that have the same ID."""
    interleaved: bool = False
    """Other chats' messages may stand between its own."""
    bubbles: bool = False
    """One reply may come as several messages in a row, as in a chat app."""
    tools_visible: bool = False
    """If the bot had called a tool, the transcript would show it."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A message in its place. For a reply, it may also say what the bot knew."""

    conversation: Conversation
    line: int
    message: Message
    memories: tuple[Memory, ...] | None = None
    recalled_ids: tuple[str, ...] | None = None
    promises: tuple[Promise, ...] | None = None
    seen: bool = False
    """It was read before, and stands here again only as history."""


@dataclass(frozen=True, slots=True)
class Broken:
    """A record that could not be read. It is reported, counted and skipped."""

    line: int
    reason: str


class Source(Protocol):
    """A file to be read, decoded and unpacked already. It can be read more than once."""

    @property
    def path(self) -> Path:
        """Where it is."""

    @property
    def name(self) -> str:
        """The file's name without its folder, for a chat that has no ID."""

    @property
    def head(self) -> str:
        """How its text begins."""

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line's number and text."""

    def records(self, within: Sequence[str] = ()) -> Iterator[JsonRecord]:
        """Each line of JSON Lines, or each item of an array; ``within`` names keys to enter."""

    def is_bot(self, *names: str | None) -> bool:
        """Whether the person who runs the audit named one of these names or IDs as the bot."""

    def time(self, written: object) -> datetime | None:
        """A time in any usual spelling, or `None` for a blank. Raises `GuardError` for the rest."""


@dataclass(frozen=True, slots=True)
class Reader:
    """A transcript format. `guard_readers` returns these."""

    name: str
    """For ``--format``."""
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterable[Entry | Broken]]
