"""What an audit found. Counts stay in memory; what can grow without end waits on disk."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import chain
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from guard.verdict import Finding

Item = TypeVar("Item")

_MOST_COUNTED = 50_000


class Problem(NamedTuple):
    """Why a record, or a whole file, was not checked."""

    file: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.reason}"


class ChatName(NamedTuple):
    """A conversation, as reports name it."""

    file: str
    line: int
    id: str
    title: str | None


class Said(NamedTuple):
    """A message near a finding, cut short."""

    role: str
    name: str | None
    text: str


@dataclass(frozen=True)
class Flagged:
    """A reply that has findings, in its place."""

    chat: ChatName
    line: int
    turn: int
    """Which message of its conversation it is, from 1."""
    time: datetime | None
    user: str | None
    user_name: str | None
    bot_name: str | None
    reply: str
    findings: tuple[Finding, ...]
    before: tuple[Said, ...]
    after: tuple[Said, ...]

    def fingerprint(self, finding: Finding) -> str:
        """Names a finding by what was said, so that it is known again in a later export."""
        said = (finding.rule_id, finding.span, self.reply, [s.text for s in self.before[-1:]])
        return hashlib.blake2b(ascii(said).encode(), digest_size=8).hexdigest()

    def row(self, finding: Finding) -> dict[str, Any]:
        """One finding, as the JSON reports give it."""
        return {
            "file": self.chat.file,
            "line": self.line,
            "conversation": self.chat.id,
            "turn": self.turn,
            "time": self.time.isoformat() if self.time else None,
            "user": self.user,
            "user_name": self.user_name,
            **finding.model_dump(exclude={"sure"}),
            "reply": self.reply,
            "fingerprint": self.fingerprint(finding),
        }


@dataclass
class Tally:
    """Counts of replies, unless they say otherwise. The tallies of batches add up to a run's."""

    totals: Counter[str] = field(default_factory=Counter)
    blocked_by_check: Counter[str] = field(default_factory=Counter)
    noted_by_check: Counter[str] = field(default_factory=Counter)
    replies_by_day: Counter[date] = field(default_factory=Counter)
    blocked_by_day: Counter[date] = field(default_factory=Counter)
    replies_by_chat: Counter[ChatName] = field(default_factory=Counter)
    blocked_by_chat: Counter[ChatName] = field(default_factory=Counter)
    phrases: Counter[str] = field(default_factory=Counter)
    plugin_errors: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        """Take in the next batch. Of phrases and chats, the rarest are let go in a large run."""
        for name, counts in vars(other).items():
            getattr(self, name).update(counts)
        if len(self.phrases) > _MOST_COUNTED:
            self.phrases = _commonest(self.phrases)
        if len(self.replies_by_chat) > _MOST_COUNTED:
            self.blocked_by_chat = _commonest(self.blocked_by_chat)
            kept = (*self.blocked_by_chat, *other.replies_by_chat)
            self.replies_by_chat = Counter({chat: self.replies_by_chat[chat] for chat in kept})


def _commonest(counts: Counter[Item]) -> Counter[Item]:
    return Counter(dict(counts.most_common(_MOST_COUNTED // 2)))


@dataclass
class Checked:
    """What came of a batch."""

    tally: Tally = field(default_factory=Tally)
    flagged: list[Flagged] = field(default_factory=list)
    refused: list[Problem] = field(default_factory=list)


class Spool(Generic[Item]):
    """A list that is kept in a file of the run's own."""

    def __init__(self, path: Path) -> None:
        self._path, self._length = path, 0
        self._file = path.open("wb")

    def append(self, item: Item) -> None:
        self._file.write(pickle.dumps(item))
        self._length += 1

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        self._file.flush()
        with self._path.open("rb") as file:
            for _ in range(self._length):
                yield pickle.load(file)


class Results:
    """All that the reports are made from. Close it before its folder is removed."""

    def __init__(self, scratch: Path) -> None:
        self.tally = Tally()
        self.flagged: Spool[Flagged] = Spool(scratch / "flagged")
        self.broken: Spool[Problem] = Spool(scratch / "broken")
        """Records that could not be read."""
        self.refused: Spool[Problem] = Spool(scratch / "refused")
        """Replies that the verifier would not take. Apart, as reading runs ahead of checking."""
        self.failures: list[Problem] = []
        """Files that could not be audited, or not to their end."""
        self.passed_over: list[str] = []
        """Files in a folder that are no transcripts."""
        self.formats: dict[str, str] = {}
        """What each file was read as."""
        self.checks: list[str] = []

    def add(self, checked: Checked) -> None:
        """Take in the next batch."""
        continued = sum(
            chat in self.tally.replies_by_chat for chat in checked.tally.replies_by_chat
        )
        self.tally.totals["conversations"] += len(checked.tally.replies_by_chat) - continued
        self.tally.add(checked.tally)
        for reply in checked.flagged:
            self.flagged.append(reply)
        for problem in checked.refused:
            self.refused.append(problem)

    def problems(self) -> Iterator[Problem]:
        """Every record that was skipped."""
        return chain(self.broken, self.refused)

    def rows(self) -> Iterator[dict[str, Any]]:
        """Every finding, in the order of the input."""
        return (reply.row(finding) for reply in self.flagged for finding in reply.findings)

    def close(self) -> None:
        for spool in (self.flagged, self.broken, self.refused):
            spool.close()
