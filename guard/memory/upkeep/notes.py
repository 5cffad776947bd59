"""A folder of Markdown notes, as the compressor's shelf."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from guard.errors import GuardError
from guard.files import read_text
from guard.memory.upkeep.report import Report, Row
from guard.memory.upkeep.shelf import Entry, Mode, choose_run
from guard.text import Text

BACKUPS = ".guard-backups"
"""Holds a folder for each run, with the notes as they were (``before``) and became (``after``)."""

_MARK = "<!-- shortened by reply-guard: {mode} -->"
_HEAD = re.compile(r"(?:---[ \t]*\n.*?\n---[ \t]*\n)?\s*(?:# [^\n]*\n)?", re.DOTALL)
_NOT_PROSE = re.compile(r"^\s*(?:```|\||[-*] \[ \])", re.MULTILINE)


class Notes:
    """The ``.md`` files in and below a folder, without hidden ones and links."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise GuardError(f"{folder}: no such folder")
        self._folder, self._backups = folder, folder / BACKUPS

    def entries(self) -> Iterator[Entry]:
        now = datetime.now(UTC).timestamp()
        for path in sorted(self._folder.rglob("*")):
            name = path.relative_to(self._folder).as_posix()
            hidden = name.startswith(".") or "/." in name
            if (
                path.suffix.lower() == ".md"
                and path.is_file()
                and not (hidden or path.is_symlink())
            ):
                yield _entry(path, name, (now - path.stat().st_mtime) / 86400)

    def dressed(self, entry: Entry, shortened: str, mode: Mode) -> str:
        head = _HEAD.match(entry.text)
        source = (
            f"来源：{entry.name}" if Text(shortened).language == "zh" else f"Source: {entry.name}"
        )
        blocks = [head[0].strip() if head else "", shortened, source * (mode == "summary")]
        return "\n\n".join([*filter(None, blocks), _MARK.format(mode=mode)]) + "\n"

    def locked(self) -> AbstractContextManager[object]:
        self._backups.mkdir(exist_ok=True)
        return FileLock(self._backups / "lock")

    def change(self, rows: Sequence[Row]) -> str:
        name = f"{len(self._runs()) + 1:04}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
        unfinished = self._backups / "unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        for row in rows:
            note = self._folder / row.name
            _write(unfinished / "before" / row.name, note.read_bytes(), like=note)
            if row.text is not None:
                _write(unfinished / "after" / row.name, row.text.encode(), like=note)
        run = unfinished.rename(self._backups / name)  # No note is touched before this.
        for row in rows:
            note = self._folder / row.name
            if _bytes_of(note) != _bytes_of(run / "before" / row.name):
                continue  # Somebody is editing it at this very moment.
            if row.text is None:
                note.unlink()
            else:
                _write(note, row.text.encode(), like=note)
        return name

    def rollback(self, backup: str | None, *, apply: bool) -> Report:
        run = self._backups / choose_run(self._runs(), backup, self._folder)
        originals = sorted(path for path in (run / "before").rglob("*") if path.is_file())
        names = [path.relative_to(run / "before").as_posix() for path in originals]
        rows = tuple(self._restore(run, name, apply=apply) for name in names)
        return Report(rows=rows, applied=apply, backup=run.name)

    def _restore(self, run: Path, name: str, *, apply: bool) -> Row:
        note, original = self._folder / name, run / "before" / name
        present = _bytes_of(note)
        if present == original.read_bytes():
            return Row(name=name, reason="as it was")
        if present not in (None, _bytes_of(run / "after" / name)):
            return Row(name=name, reason=f"edited since; the original is in {BACKUPS}/{run.name}")
        if apply:
            _write(note, original.read_bytes(), like=original)
        return Row(name=name, action="restore")

    def _runs(self) -> list[str]:
        return sorted(path.name for path in self._backups.glob("[0-9]*-*"))


def _entry(path: Path, name: str, idle_days: float) -> Entry:
    try:
        text = read_text(path)
    except GuardError as error:
        return Entry(name, "", idle_days, protected=f"unreadable: {error}")
    if _MARK.partition("{")[0] in text:
        return Entry(name, text, idle_days, whole="shortened already")
    if _NOT_PROSE.search(text):
        return Entry(name, text, idle_days, whole="holds code, a table or an open task")
    return Entry(name, text, idle_days)


def _bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _write(path: Path, content: bytes, *, like: Path) -> None:
    """All or nothing, with the times and permissions of ``like``: upkeep is no use of a note."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.writing")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    shutil.copystat(like, draft)
    draft.replace(path)
