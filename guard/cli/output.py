"""Printing. Users' text is never read as markup and never carries escape codes."""

import json
import sys

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from guard.text import printable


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
