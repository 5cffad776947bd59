"""Compares a run with an earlier one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from guard.audit.results import Results
from guard.errors import GuardError, validated
from guard.files import JsonRecord, json_records, open_text
from guard.records import Record

_LISTED = 20


class _Finding(Record):
    fingerprint: str
    file: str
    line: int
    check: str
    rule: str
    level: str
    quote: str


class _Rate(Record):
    rate: float


class _Figures(_Rate):
    replies: int
    blocked: int
    checks: dict[str, _Rate]


@dataclass(frozen=True)
class Baseline:
    """The blocks of an earlier run, and its rates if it was saved with ``--json``."""

    blocks: list[_Finding]
    figures: _Figures | None

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what ``--json`` printed or ``--jsonl`` wrote."""
        blocks, figures = [], None
        for record in _records(path):
            try:
                if record.error:
                    raise GuardError(record.error)
                if record.parent and figures is None:
                    figures = validated(_Figures, record.parent)
                if (finding := validated(_Finding, record.value)).level == "block":
                    blocks.append(finding)
            except GuardError as error:
                hint = "save an earlier run with --json or --jsonl"
                raise GuardError(f"{path}:{record.line}: {error}; {hint}") from None
        return cls(blocks, figures or _figures_alone(path))

    def compare(self, results: Results) -> dict[str, Any]:
        """How many blocks are new and how many are gone, with the first few of each."""
        unmatched = Counter(finding.fingerprint for finding in self.blocks)
        new_count, new = 0, []
        for row in (row for row in results.rows() if row["level"] == "block"):
            if unmatched[row["fingerprint"]]:
                unmatched[row["fingerprint"]] -= 1
            elif (new_count := new_count + 1) <= _LISTED:
                new.append({key: row[key] for key in _Finding.model_fields})
        gone = {each.fingerprint: each for each in self.blocks if unmatched[each.fingerprint]}
        return {
            "before": self.figures.model_dump() if self.figures else None,
            "new": new_count,
            "gone": unmatched.total(),
            "first_new": new,
            "first_gone": [finding.model_dump() for finding in list(gone.values())[:_LISTED]],
        }


def _records(path: Path) -> Iterator[JsonRecord]:
    with open_text(path) as stream:
        yield from json_records(stream, within=("findings",))


def _figures_alone(path: Path) -> _Figures | None:
    """A clean run has figures, but no finding to carry them."""
    with open_text(path) as stream:
        first = next(json_records(stream), None)
    if first and isinstance(first.value, dict) and "findings" in first.value:
        return validated(_Figures, first.value, within=str(path))
    return None
