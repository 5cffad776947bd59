"""Finds the files to audit, and presents each to its reader."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path
from typing import TextIO

from guard.activity import FILE_NAME as ACTIVITY_FILE
from guard.audit.times import DateOrder, date_order, read_time
from guard.errors import GuardError
from guard.files import JsonRecord, json_records, open_text

_HEAD = 1 << 16


@dataclass(frozen=True)
class Input:
    """A file to audit, and what to call it in a report."""

    path: Path
    label: str
    named: bool = True
    """It was asked for itself, not found in a folder."""


def find_inputs(paths: Iterable[Path], scratch: Path) -> list[Input]:
    """Each file once, with folders opened. Pipes are copied to ``scratch``, to be read twice."""
    found: dict[Path, Input] = {}
    for path in paths:
        if str(path) != "-" and not path.exists():
            raise GuardError(f"{path}: no such file or folder")
        if str(path) == "-" or not (path.is_dir() or path.is_file()):
            inputs = [_copy_of_pipe(path, scratch / f"input-{len(found) + 1}")]
        else:
            inputs = [Input(file, str(file), named=file == path) for file in _files(path)]
        for given in inputs:
            found.setdefault(given.path.resolve(), given)
    return list(found.values())


def _files(path: Path) -> Iterator[Path]:
    if path.is_file() or (path / ACTIVITY_FILE).is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and not (child.is_symlink() and child.is_dir()):
                yield from _files(child)


def _copy_of_pipe(path: Path, copy: Path) -> Input:
    with copy.open("wb") as target:
        if str(path) == "-":
            shutil.copyfileobj(sys.stdin.buffer, target)
            return Input(copy, "<stdin>")
        with path.open("rb") as pipe:
            shutil.copyfileobj(pipe, target)
    return Input(copy, str(path))


class FileSource:
    """`guard.transcript.Source` for a file on disk."""

    def __init__(
        self, path: Path, *, bots: Iterable[str], zone: tzinfo, dates: DateOrder | None
    ) -> None:
        self.path, self.name = path, path.name
        self._bots = {bot.strip().removeprefix("@").casefold() for bot in bots}
        self._zone, self._dates = zone, dates
        self._streams: list[TextIO] = []

    @property
    def position(self) -> int:
        """How many of the file's bytes have been read."""
        if not self._streams:
            return self.path.stat().st_size
        binary = self._streams[0].buffer
        return getattr(binary, "fileobj", binary).tell()  # An archive's own place is unpacked.

    @cached_property
    def head(self) -> str:
        if self.path.is_dir():
            return ""
        with self._opened() as stream:
            return stream.read(_HEAD).lstrip()

    def lines(self) -> Iterator[tuple[int, str]]:
        with self._opened() as stream:
            for number, line in enumerate(stream, 1):
                yield number, line.removesuffix("\n").removeprefix("\ufeff")

    def records(self, within: Sequence[str] = ()) -> Iterator[JsonRecord]:
        with self._opened() as stream:
            yield from json_records(stream, within=within)

    def is_bot(self, *names: str | None) -> bool:
        return any(name.strip().casefold() in self._bots for name in names if name)

    def time(self, written: object) -> datetime | None:
        if written is None or not str(written).strip():
            return None
        return read_time(written, self._zone, lambda: self._date_order)

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        with open_text(self.path, mark_damage=True) as stream:
            self._streams.append(stream)
            try:
                yield stream
            finally:
                self._streams.remove(stream)

    @cached_property
    def _date_order(self) -> DateOrder | None:
        return self._dates or date_order(line for _, line in self.lines())
