"""Saves a run, and compares another with it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from guard.errors import GuardError, explained
from guard.evaluation.tally import Rate, Result, tally
from guard.files import read_text
from guard.records import Record


class _SavedRun(Record):
    right: dict[str, bool]


def as_run(results: list[Result]) -> dict[str, Any]:
    """The table and each case's outcome, ready for JSON."""
    return {
        "rows": [
            {**asdict(row), "caught": _rate(row.caught), "false_alarms": _rate(row.false_alarms)}
            for row in tally(results)
        ],
        "right": {result.case.id: result.right for result in results},
    }


def changes_since(saved: Path, results: list[Result]) -> tuple[list[Result], list[Result]]:
    """The cases that were fixed, and those that broke, since a saved run."""
    try:
        before = _SavedRun.model_validate_json(read_text(saved)).right
    except ValidationError as error:
        raise GuardError(f"{saved}: not a run saved by guard eval ({explained(error)})") from None
    changed = [result for result in results if before.get(result.case.id) is (not result.right)]
    return [r for r in changed if r.right], [r for r in changed if not r.right]


def _rate(rate: Rate) -> dict[str, Any]:
    return {**asdict(rate), "interval": [round(bound, 4) for bound in rate.interval]}
