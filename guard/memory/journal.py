"""The journal file: a header, then one checksummed JSON line for each change."""

import json
import os
import secrets
import zlib
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from pydantic import AwareDatetime, ValidationError

from guard.errors import GuardError
from guard.memory.disk import replace_file
from guard.memory.stored import StoredMemory
from guard.records import Record

FILE_NAME = "journal.jsonl"
FORMAT = "reply-guard/journal"
VERSION = 1

_CHECKSUM = b'{"crc":"%08x",'
_BODY_START = len(_CHECKSUM % 0)
_TAIL_BLOCK = 1 << 16


class Change(Record):
    """One decision. `op` names it for people; a replay applies the rest and decides nothing."""

    at: AwareDatetime
    op: str
    drop: tuple[str, ...] = ()
    put: tuple[StoredMemory, ...] = ()
    day: date | None = None
    """The calendar day of `days` and `hits`."""
    days: dict[str, int] = {}
    """New counts of active days, by owner."""
    hits: dict[str, int] = {}
    """The memories that were hit, each with its owner's count of active days."""

    def line(self) -> bytes:
        """The change as it stands in the journal."""
        fields = self.model_dump(mode="json", exclude_defaults=True, exclude={"put"})
        if self.put:
            fields["put"] = [memory.record() for memory in self.put]
        return seal(fields)


class Position(NamedTuple):
    """How far a journal has been read, with enough to tell whether it is still that journal."""

    generation: str = ""
    line_start: int = 0
    offset: int = 0
    checksum: int = 0

    def after(self, line: bytes) -> "Position":
        """The position once ``line`` has been read too."""
        return Position(self.generation, self.offset, self.offset + len(line), zlib.crc32(line))


class Journal:
    """A journal on disk. It is opened afresh for each call, as another process may replace it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def start(self) -> Position:
        """The position after the header. A newer format is refused here."""
        with self.path.open("rb") as file:
            return self._header(file)

    def unread(self, position: Position) -> int | None:
        """How many bytes follow ``position``; `None` if it is no place in this journal."""
        with self.path.open("rb") as file:
            if self._header(file).generation != position.generation:
                return None
            file.seek(position.line_start)
            if zlib.crc32(file.read(position.offset - position.line_start)) != position.checksum:
                return None
            return file.seek(0, os.SEEK_END) - position.offset

    def lines(self, position: Position | None = None) -> Iterator[bytes]:
        """The whole lines after a position, or after the header."""
        with self.path.open("rb") as file:
            file.seek((position or self._header(file)).offset)
            yield from (line for line in file if line.endswith(b"\n"))

    def last_lines(self, count: int) -> list[bytes]:
        """The last whole lines, newest first."""
        with self.path.open("rb") as file:
            first, end = self._header(file).offset, file.seek(0, os.SEEK_END)
            reach = _TAIL_BLOCK
            while True:
                start = file.seek(max(first, end - reach))
                lines = file.read().split(b"\n")[0 if start == first else 1 : -1]
                if start == first or len(lines) >= count:
                    return lines[::-1][:count]
                reach *= 4

    def append(self, lines: Iterable[bytes], *, sync: bool) -> None:
        """Add lines at the end."""
        with self.path.open("ab") as file:
            file.writelines(lines)
            file.flush()
            if sync:
                os.fsync(file.fileno())

    def cut(self, position: Position) -> None:
        """Take back all that follows a position."""
        os.truncate(self.path, position.offset)

    def mend(self, position: Position) -> None:
        """Complete an unterminated last line if it is valid, and cut it off if not."""
        with self.path.open("rb") as file:
            file.seek(position.offset)
            for line in file:
                if line.endswith(b"\n"):
                    position = position.after(line)
                elif unseal(line) is None:
                    self.cut(position)
                else:
                    self.append([b"\n"], sync=True)

    def write(self, lines: Iterable[bytes]) -> Position:
        """Replace the file, all or nothing, with a new generation. Returns its end."""
        generation = secrets.token_hex(8)
        header = json.dumps({"format": FORMAT, "version": VERSION, "generation": generation})
        position = Position(generation).after(first := f"{header}\n".encode())
        with replace_file(self.path) as file:
            file.write(first)
            for line in lines:
                file.write(line)
                position = position.after(line)
        return position

    def _header(self, file: BinaryIO) -> Position:
        line = file.readline(1024)
        try:
            header = json.loads(line)
            ours, newer = header["format"] == FORMAT, header["version"] > VERSION
        except (ValueError, KeyError, TypeError):
            ours = False
        if not ours:
            raise GuardError(f"{self.path}: the first line is not the header of a journal")
        if newer:
            raise GuardError(
                f"{self.path} has format {header['version']}, and this reply-guard reads "
                f"up to {VERSION}. Upgrade it; the folder was left as it is"
            )
        return Position(str(header.get("generation"))).after(line)


def seal(fields: dict[str, Any]) -> bytes:
    """One journal line: a JSON object whose first field is the CRC-32 of the rest."""
    body = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()[1:]
    return _CHECKSUM % zlib.crc32(body) + body + b"\n"


def unseal(line: bytes) -> dict[str, Any] | None:
    """The fields of a journal line; `None` if it is damaged. A blank line has none."""
    if not line.strip():
        return {}
    body = line[_BODY_START:].rstrip(b"\r\n")
    if not body or not line.startswith(_CHECKSUM % zlib.crc32(body)):
        return None
    fields: dict[str, Any] = json.loads(b"{" + body)
    return fields


def read_change(line: bytes) -> Change | None:
    """The change in a journal line; `None` if it is damaged."""
    try:
        return Change.model_validate(unseal(line))
    except ValidationError:
        return None
