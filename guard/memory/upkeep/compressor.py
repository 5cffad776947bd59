"""Decides what to shorten or delete, alike for a store and for a folder of notes."""

import os
from pathlib import Path
from typing import get_args

from guard.errors import GuardError, unknown
from guard.llm import ChatModel
from guard.memory.store import Store
from guard.memory.upkeep.memories import Memories
from guard.memory.upkeep.notes import Notes
from guard.memory.upkeep.report import Report, Row
from guard.memory.upkeep.shelf import Entry, Mode, Shelf
from guard.memory.upkeep.shortening import as_case, as_summary
from guard.memory.upkeep.value import STALE_AFTER_DAYS, grade_of, value_of
from guard.text import Text

_WORTHWHILE = 0.9  # A text that stays longer than this share of itself is left as it is.


class Compressor:
    """Scores, shortens and deletes. It previews unless told to apply, and backs up first."""

    def __init__(
        self, target: Store | str | os.PathLike[str], *, llm: ChatModel | None = None
    ) -> None:
        """``target`` is a store, or a folder of Markdown notes."""
        self._shelf: Shelf = Memories(target) if isinstance(target, Store) else Notes(Path(target))
        self._llm = llm

    def analyze(self) -> Report:
        """The value of each entry. Nothing is written."""
        return Report(rows=tuple(_scored(e, Text(e.text)) for e in self._shelf.entries()))

    def compress(self, mode: Mode, *, older_than: int | None = None, apply: bool = False) -> Report:
        """Shorten or delete what was untouched for ``older_than`` days: 0, or 90 to delete."""
        if mode not in get_args(Mode):
            raise GuardError(unknown("mode", mode, get_args(Mode)), field="mode")
        if older_than is None:
            older_than = STALE_AFTER_DAYS if mode == "delete" else 0
        if not apply:
            return self._plan(mode, older_than)
        with self._shelf.locked():
            plan = self._plan(mode, older_than)
            backup = self._shelf.change(plan.changes) if plan.changes else None
        return Report(rows=plan.rows, applied=True, backup=backup)

    def rollback(self, backup: str | None = None, *, apply: bool = False) -> Report:
        """Restore what a run changed, by default the latest. What was edited since is kept."""
        if not apply:
            return self._shelf.rollback(backup, apply=False)
        with self._shelf.locked():
            return self._shelf.rollback(backup, apply=True)

    def _plan(self, mode: Mode, older_than: int) -> Report:
        return Report(rows=tuple(self._decide(e, mode, older_than) for e in self._shelf.entries()))

    def _decide(self, entry: Entry, mode: Mode, older_than: int) -> Row:
        text = Text(entry.text)
        row = _scored(entry, text)
        if reason := _spared(entry, row, mode, older_than):
            return row.model_copy(update={"reason": reason})
        if mode == "delete":
            return row.model_copy(update={"action": mode, "after": 0})
        shortened = as_case(text) if mode == "case" else as_summary(text, self._llm)
        if shortened is None:
            lacking = "the four parts of a case" if mode == "case" else "a sentence true on its own"
            return row.model_copy(update={"reason": f"lacks {lacking}"})
        result = self._shelf.dressed(entry, shortened, mode)
        if len(result) > _WORTHWHILE * len(entry.text):
            return row.model_copy(update={"reason": "short already"})
        return row.model_copy(update={"action": mode, "after": len(result), "text": result})


def _scored(entry: Entry, text: Text) -> Row:
    value, size = value_of(text, entry.idle_days), len(entry.text)
    return Row(
        name=entry.name,
        reason=entry.protected,
        before=size,
        after=size,
        value=value,
        grade=grade_of(value),
        stale=entry.idle_days >= STALE_AFTER_DAYS,
    )


def _spared(entry: Entry, row: Row, mode: Mode, older_than: int) -> str:
    if entry.protected:
        return entry.protected
    if max(0, entry.idle_days) < older_than:
        return f"touched within {older_than} days"
    if (mode == "delete" and row.grade != "low") or (mode == "summary" and row.grade == "high"):
        return f"of {row.grade} value"
    return "" if mode == "delete" else entry.whole
