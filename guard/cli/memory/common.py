"""What the ``guard memory`` commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import BaseModel

from guard.cli.options import load_settings
from guard.cli.output import print_json, table, terminal
from guard.errors import GuardError
from guard.text import printable

if TYPE_CHECKING:
    from guard.memory import Store, StoredMemory

UserOption = Annotated[str | None, typer.Option("--user", help="A person's ID.")]
GroupOption = Annotated[str | None, typer.Option("--group", help="A group's ID.")]
NameOption = Annotated[str | None, typer.Option("--name", help="What the person is called.")]
SharedOption = Annotated[bool, typer.Option("--shared", help="Let every chat recall it.")]
ApplyOption = Annotated[bool, typer.Option("--apply", help="Do it. Without this, only preview.")]


def open_store(folder: Path, config: Path | None = None, *, create: bool = False) -> "Store":
    """The store in a folder. A mistyped folder is an error, not a new and empty store."""
    from guard.memory import Store, journal  # The other commands start faster without it.

    if not create and not (folder / journal.FILE_NAME).exists():
        raise GuardError(f"{folder} is no guard folder: it has no {journal.FILE_NAME}")
    readonly = folder.is_dir() and not os.access(folder, os.W_OK)  # Such as a mounted backup.
    return Store(folder, load_settings(config, folder), readonly=readonly)


def say(line: str) -> None:
    """Print one line that may hold users' text."""
    terminal().print(printable(line), soft_wrap=True)


def dump(result: BaseModel | Sequence[BaseModel]) -> None:
    """Print a record, or a list of them, as JSON."""
    if isinstance(result, BaseModel):
        print_json(result.model_dump(mode="json"))
    else:
        print_json([record.model_dump(mode="json") for record in result])


def show_rows(headings: Sequence[str], rows: Sequence[Sequence[Any]], *, empty: str) -> None:
    """Print a table, without the columns that no row fills."""
    if not rows:
        say(empty)
        return
    cells = [["" if value is None else printable(str(value)) for value in row] for row in rows]
    filled = [column for column in range(len(headings)) if any(row[column] for row in cells)]
    grid = table(*(headings[column] for column in filled))
    for column in grid.columns:
        column.overflow, column.no_wrap = "fold", column.header == "ID"
    for row in cells:
        grid.add_row(*(row[column] for column in filled))
    terminal().print(grid)


def show_memories(memories: Sequence["StoredMemory"], *, empty: str = "No memories.") -> None:
    """Print memories as a table."""
    rows = [
        (
            memory.id,
            memory.kind,
            about(memory.user, memory.name),
            "shared" if memory.shared else memory.group or ("private" if memory.private else "all"),
            f"{memory.effective_weight:g}",
            None if memory.state == "live" else memory.state,
            memory.text,
        )
        for memory in memories
    ]
    show_rows(("ID", "Kind", "About", "Scope", "Weight", "State", "Text"), rows, empty=empty)


def about(user: str | None, name: str | None) -> str | None:
    """A person, by name and ID."""
    return f"{name} ({user})" if name and user else name or user
