"""Streams JSON records with their line numbers, and carries on after a broken one."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TextIO

from guard.files.decoding import UNDECODABLE

_CHUNK = 1 << 16
_LONGEST_TOKEN = 12  # An error this near the buffer's end may only mean that more is to come.
_DECODER = json.JSONDecoder()
_CONTENT = re.compile(r"[^ \t\r\n\ufeff]")
_NEWLINE = re.compile(r"\n")
_STRUCTURE = re.compile(r'["\[\]{},]')
_STRING_END = re.compile(r'["\\\n]')


class JsonRecord(NamedTuple):
    """A value, or the reason why the one on that line could not be read."""

    line: int
    value: Any = None
    error: str | None = None
    position: int | None = None
    """Its place in its array, from 0; `None` if it stands alone."""
    parent: dict[str, Any] | None = None
    """What came before its array in the object that holds it."""


def json_records(stream: TextIO, *, within: Sequence[str] = ()) -> Iterator[JsonRecord]:
    """The values of JSON Lines, or the items of a JSON array, one at a time.

    With ``within``, objects are entered through those keys, and the records are the items under
    the last of them: ``{"messages": [...]}`` streams its messages, however many they are.
    """
    cursor = _Cursor(stream)
    while cursor.peek():
        try:
            yield from _walk(cursor, within)
        except _Malformed as error:
            yield JsonRecord(cursor.line, error=f"not JSON: {error}")
            cursor.seek(_NEWLINE)


class _Malformed(Exception):
    pass


class _Cursor:
    """A place in a stream, of which only the value at hand is held."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._buffer, self._at = stream, "", 0
        self.line = 1

    def seek(self, pattern: re.Pattern[str]) -> str:
        """Move up to the next such character and return it; at the end, return nothing."""
        while not (found := pattern.search(self._buffer, self._at)):
            self._move(len(self._buffer))
            if not self._refill():
                return ""
        self._move(found.start())
        return found[0]

    def peek(self) -> str:
        return self.seek(_CONTENT)

    def take(self, character: str) -> bool:
        if taken := self.peek() == character:
            self._at += 1
        return taken

    def value(self) -> Any:
        """Decode the next value. If it is malformed, the cursor stays before it."""
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                near_end = len(self._buffer) - error.pos < _LONGEST_TOKEN
                if not ((near_end or error.msg.startswith("Unterm")) and self._refill()):
                    raise _Malformed(error.msg.removesuffix(" at").lower()) from None
            except (RecursionError, ValueError):
                raise _Malformed("it nests too deeply, or a number is too long") from None
            else:
                if len(self._buffer) - end >= _LONGEST_TOKEN or not self._refill():
                    if self._buffer.find(UNDECODABLE, self._at, end) >= 0:
                        raise _Malformed("some of its bytes are not text")
                    self._move(end)
                    return value

    def fills_its_line(self) -> bool:
        """Whether the next character is the last on its line, as in indented JSON."""
        return self._buffer[self._at + 1 : self._at + 2] == "\n"

    def skip_value(self) -> None:
        """Pass a malformed value by counting its brackets."""
        depth = 0
        while (mark := self.seek(_STRUCTURE)) and (depth or mark not in ",]"):
            self._at += 1
            if mark == '"':
                self._skip_string()
            elif mark != ",":
                depth += 1 if mark in "[{" else -1
                if depth <= 0:
                    return

    def _skip_string(self) -> None:
        while self.seek(_STRING_END) == "\\":
            if self._at + 2 > len(self._buffer):
                self._refill()
            self._move(min(self._at + 2, len(self._buffer)))
        self._move(min(self._at + 1, len(self._buffer)))

    def _move(self, to: int) -> None:
        self.line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _refill(self) -> bool:
        # Growing by a factor keeps the time linear in a value that is decoded again and again.
        if more := self._stream.read(max(_CHUNK, len(self._buffer) - self._at)):
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


def _walk(
    cursor: _Cursor, within: Sequence[str], parent: dict[str, Any] | None = None
) -> Iterator[JsonRecord]:
    if cursor.take("["):
        yield from _items(cursor, within, parent)
    elif within and cursor.peek() == "{":
        yield from _members(cursor, within, None, parent)
    elif cursor.peek() == "{" and cursor.fills_its_line():
        yield _record(cursor, None, parent)
    else:
        yield JsonRecord(cursor.line, cursor.value(), parent=parent)


def _items(
    cursor: _Cursor, within: Sequence[str], parent: dict[str, Any] | None
) -> Iterator[JsonRecord]:
    position = 0
    while not cursor.take("]"):
        if not cursor.peek():
            raise _Malformed("the file ends in the middle of an array")
        if within and parent is None and cursor.peek() == "{":
            yield from _members(cursor, within, position, parent)
        else:
            yield _record(cursor, position, parent)
        cursor.take(",")
        position += 1


def _members(
    cursor: _Cursor, within: Sequence[str], position: int | None, parent: dict[str, Any] | None
) -> Iterator[JsonRecord]:
    line, entered = cursor.line, False
    fields: dict[str, Any] = {}
    cursor.take("{")
    while not cursor.take("}"):
        key = cursor.value()
        if not isinstance(key, str) or not cursor.take(":"):
            raise _Malformed("expecting a name and a colon")
        if key in within and cursor.peek() in ("[", "{"):
            entered = True
            yield from _walk(cursor, within, fields if key == within[-1] else None)
        else:
            fields[key] = cursor.value()
        cursor.take(",")
    if not entered:
        yield JsonRecord(line, fields, position=position, parent=parent)


def _record(cursor: _Cursor, position: int | None, parent: dict[str, Any] | None) -> JsonRecord:
    line = cursor.line
    try:
        return JsonRecord(line, cursor.value(), position=position, parent=parent)
    except _Malformed as error:
        cursor.skip_value()
        reach = f" (skipped up to line {cursor.line})" if cursor.line > line else ""
        return JsonRecord(line, error=f"not JSON: {error}{reach}", position=position)
