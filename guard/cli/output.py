"""Printing. Users' text is never read as markup and never carries escape codes."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from guard.errors import GuardError
from guard.text import printable

_FOLDER_FILES = ("journal.jsonl", "cards.sqlite", "activity.sqlite", "guard.toml")


def terminal(*, stderr: bool = False) -> Console:
    """A console that shows strings as they are."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(*left: str, right: tuple[str, ...] = ()) -> Table:
    """An empty table: columns of words, then right-aligned columns of figures."""
    grid = Table(*left, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in right:
        grid.add_column(heading, justify="right")
    return grid


def complain(message: str) -> None:
    """Print an error."""
    lines = "\n".join(map(printable, message.split("\n")))
    terminal(stderr=True).print(Text.assemble(("error: ", "bold red"), lines), soft_wrap=True)


def print_json(data: object) -> None:
    """Print one JSON value on one line, with all control characters escaped."""
    line = json.dumps(data, ensure_ascii=False, default=str)
    pairs = zip(line, printable(line), strict=True)
    sys.stdout.write("".join(c if c == shown else f"\\u{ord(c):04x}" for c, shown in pairs) + "\n")


def check_target(target: Path | None, inputs: Iterable[Path] = ()) -> None:
    """Find out before the work that a file has nowhere to go, or would replace what is needed."""
    if target is None:
        return
    if target.is_dir() or not target.parent.is_dir():
        raise GuardError(f"{target}: name a file in a folder that exists")
    if target.exists() and any(map(target.samefile, inputs)):
        raise GuardError(f"{target} is among the inputs, which are only read")
    if target.exists() and target.resolve().name in _FOLDER_FILES:
        raise GuardError(f"{target} belongs to a guard folder; name another file")
