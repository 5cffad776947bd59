"""Reads labelled cases."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from guard.errors import GuardError, validated
from guard.files import json_records, open_text
from guard.records import Id, Record
from guard.turn import Turn

LABEL_KEYS = frozenset({"id", "lang", "check", "expect", "rule", "why", "source", "labelled_by"})
"""Every other key of a case is an argument of `verify_reply`."""


class Case(Record):
    """A turn, and what one check (or ``all``) should make of it."""

    id: Id
    lang: str
    check: str
    expect: Literal["block", "pass"]
    rule: str | None = None
    why: str | None = None
    turn: Turn


def read_cases(path: Path) -> Iterator[Case]:
    """The cases in a JSON Lines file. A bad one is an error that names its line."""
    with open_text(path) as stream:
        for record in json_records(stream):
            try:
                if record.error:
                    raise GuardError(record.error)
                yield _case(record.value, f"{path.name}:{record.line}")
            except GuardError as error:
                raise GuardError(f"{path}:{record.line}: {error}") from None


def _case(row: object, default_id: str) -> Case:
    if not isinstance(row, dict):
        raise GuardError("a case should be a JSON object")
    turn = validated(Turn, {key: value for key, value in row.items() if key not in LABEL_KEYS})
    return validated(Case, {"id": default_id, "lang": turn.text.language, **row, "turn": turn})
