"""What an analysis, a compression or a rollback found and did."""

import re
from typing import Literal

from pydantic import computed_field

from guard.memory.upkeep.value import Grade
from guard.records import Record
from guard.text import printable

Action = Literal["keep", "case", "summary", "delete", "restore"]

_MARKDOWN_SIGN = re.compile(r"([\\`*_\[\]<>|&])")


class Row(Record):
    """One note or memory."""

    name: str
    """A note's path within its folder, or a memory's ID."""
    action: Action = "keep"
    reason: str = ""
    """Why it was left alone."""
    before: int = 0
    """Characters."""
    after: int = 0
    value: float | None = None
    grade: Grade | None = None
    stale: bool = False
    text: str | None = None
    """What it is shortened to."""


class Report(Record):
    """The rows of one run. Nothing was written unless `applied` is true."""

    rows: tuple[Row, ...]
    applied: bool = False
    backup: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reduction(self) -> float:
        """The share of all characters that the run removes."""
        before = sum(row.before for row in self.rows)
        return round(1 - sum(row.after for row in self.rows) / before, 4) if before else 0.0

    @property
    def changes(self) -> list[Row]:
        """The rows that are not left alone."""
        return [row for row in self.rows if row.action != "keep"]

    @property
    def headline(self) -> str:
        """The run in one sentence."""
        verb = "changed" if self.applied else "would change"
        saving = f", {self.reduction:.0%} fewer characters" if self.reduction > 0 else ""
        backup = f" Backup: {self.backup}." if self.backup else ""
        return f"{len(self.changes)} of {len(self.rows)} {verb}{saving}.{backup}"

    def markdown(self) -> str:
        """The report as a Markdown page."""
        lines = ["# Memory upkeep", "", self.headline, ""]
        lines += ["| name | value | stale | action | before | after | reason |", "|---" * 7 + "|"]
        for row in self.rows:
            value = "" if row.value is None else f"{row.value:.2f} {row.grade}"
            cells = (
                row.name,
                value,
                "yes" * row.stale,
                row.action,
                row.before,
                row.after,
                row.reason,
            )
            escaped = (_MARKDOWN_SIGN.sub(r"\\\1", printable(str(cell))) for cell in cells)
            lines.append(f"| {' | '.join(escaped)} |")
        return "\n".join(lines) + "\n"
