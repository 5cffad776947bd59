"""From files to parts of conversations, with an account of all that could not be read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from pydantic import ValidationError

from guard.audit import readers
from guard.audit.parts import Part, into_parts
from guard.audit.results import Problem, Results
from guard.audit.source import FileSource, Input
from guard.audit.times import AmbiguousDate, DateOrder
from guard.errors import GuardError, explained, unknown
from guard.files import UNDECODABLE
from guard.pipeline.registry import Registry, call
from guard.text import shorten
from guard.transcript import Broken, Entry, Reader

_LISTED_SPEAKERS = 20


def installed_readers() -> dict[str, Reader]:
    """Every format by name, in the order in which they are tried: the bundled ones last."""
    hooks = Registry([readers]).implementations("guard_readers")
    found: dict[str, Reader] = {}
    for hook in sorted(hooks, key=lambda hook: hook.plugin is readers):
        for reader in call(hook):
            if not isinstance(reader, Reader):
                kind = type(reader).__name__
                raise GuardError(f"plugin {hook.plugin_name}: guard_readers gave a {kind}")
            found.setdefault(reader.name, reader)
    return found


@dataclass(frozen=True)
class Reading:
    """How the files are to be read."""

    format: str | None = None
    bots: Sequence[str] = ()
    dates: DateOrder | None = None
    chats: Sequence[str] = ()
    """Only the conversations with one of these IDs or titles."""


class Intake:
    """Reads one run's files. A fault in one of them goes into the results, and stops no other."""

    def __init__(self, reading: Reading, results: Results, *, zone: tzinfo, whole: bool) -> None:
        self._reading, self._results, self._zone, self._whole = reading, results, zone, whole
        self._chats = {chat.casefold() for chat in reading.chats}
        self._size = self._done = 0
        self._source: FileSource | None = None
        self._readers = installed_readers()
        if reading.format is not None and reading.format not in self._readers:
            raise GuardError(unknown("format", reading.format, self._readers), field="--format")

    def parts(self, inputs: Sequence[Input]) -> Iterator[Part]:
        """The conversations of each file in turn."""
        bots, dates = self._reading.bots, self._reading.dates
        self._size = sum(given.path.stat().st_size for given in inputs)
        for given in inputs:
            self._source = FileSource(given.path, bots=bots, zone=self._zone, dates=dates)
            yield from self._parts_of(given, self._source)
            self._done, self._source = self._done + given.path.stat().st_size, None

    def share_read(self) -> float:
        """How far the reading has come, from 0 to 1."""
        position = self._source.position if self._source else 0
        return min(1.0, (self._done + position) / max(1, self._size))

    def _parts_of(self, given: Input, source: FileSource) -> Iterator[Part]:
        try:
            if reader := self._reader_for(source):
                self._results.formats[given.label] = reader.name
                entries = self._sound(given.label, reader, source)
                wanted = filter(self._is_wanted, entries) if self._chats else entries
                yield from into_parts(given.label, wanted, whole=self._whole)
            elif given.named:
                raise GuardError(self._unrecognised(source))
            else:
                self._results.passed_over.append(given.label)
        except (GuardError, AmbiguousDate, ValidationError) as error:
            cause = explained(error) if isinstance(error, ValidationError) else error
            reason = str(cause).removeprefix(f"{given.path}: ")
            self._results.failures.append(Problem(given.label, None, reason))

    def _reader_for(self, source: FileSource) -> Reader | None:
        if self._reading.format is not None:
            return self._readers[self._reading.format]
        return next((each for each in self._readers.values() if each.recognises(source)), None)

    def _sound(self, file: str, reader: Reader, source: FileSource) -> Iterator[Entry]:
        """The entries that are not broken. If the bot has none of them, that is an error."""
        speakers: Counter[str] = Counter()
        replied, first_fault = False, None
        for entry in map(_unless_damaged, reader.read(source)):
            if isinstance(entry, Broken):
                first_fault = first_fault or entry
                self._results.broken.append(Problem(file, entry.line, entry.reason))
                continue
            message = entry.message
            replied = replied or message.role == "assistant"
            if not replied and message.role == "user" and (who := message.name or message.user):
                speakers[who] += 1
            yield entry
        if not replied:
            raise GuardError(self._no_reply(reader, speakers, first_fault))

    def _is_wanted(self, entry: Entry) -> bool:
        chat = entry.conversation
        return not self._chats.isdisjoint(_folded([chat.id, chat.title, chat.group]))

    def _unrecognised(self, source: FileSource) -> str:
        if not source.head:
            return "it is empty, so there is no bot reply to check"
        if source.head.startswith("PK\x03\x04"):
            return "this is a zip archive or a workbook; unpack it, or save it as CSV"
        return f"its format was not recognised; name it with --format: {', '.join(self._readers)}"

    def _no_reply(self, reader: Reader, speakers: Counter[str], fault: Broken | None) -> str:
        reason = f"no bot reply was found (read as {reader.name})"
        if speakers:
            common = speakers.most_common(_LISTED_SPEAKERS)
            listed = ", ".join(f"{shorten(name, 40)} ({count})" for name, count in common)
            more = f" and {len(speakers) - len(common)} more" if len(speakers) > len(common) else ""
            return f"{reason}. Say who the bot is with --bot NAME. The speakers: {listed}{more}"
        return f"{reason}; line {fault.line}: {fault.reason}" if fault else reason


def _unless_damaged(entry: Entry | Broken) -> Entry | Broken:
    if isinstance(entry, Entry) and UNDECODABLE in entry.message.content:
        return Broken(entry.line, "some of its bytes are not text")
    return entry


def _folded(names: Iterable[str | None]) -> Iterator[str]:
    return (name.casefold() for name in names if name)
