"""``guard memory archive | stats | health | rebuild``"""

from typing import TYPE_CHECKING, Annotated

import typer

from guard.cli.memory.common import ApplyOption, dump, open_store, say, show_memories, show_rows
from guard.cli.options import ConfigOption, DirOption, JsonOption

if TYPE_CHECKING:
    from guard.memory.health import Health


def archive(
    folder: DirOption,
    apply: ApplyOption = False,
    restore: Annotated[str | None, typer.Option(metavar="ID", help="Bring one back.")] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set aside the events and memes that have faded, or bring one back."""
    with open_store(folder, config) as store:
        if restore is not None:
            memories, outcome = [store.archive.restore(restore)], "Restored."
        elif apply:
            memories, outcome = store.archive.run(), "Archived."
        else:
            memories, outcome = store.archive.preview(), "A preview. Add --apply to archive these."
    if as_json:
        dump(memories)
        return
    show_memories(memories, empty="Nothing has faded far enough.")
    if memories:
        say(outcome)


def stats(folder: DirOption, config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Count the memories, by kind, state and layer."""
    with open_store(folder, config) as store:
        figures = store.statistics()
    if as_json:
        dump(figures)
        return
    rows = [
        (kind, of.count, of.mean_weight, of.mean_effective_weight, of.mean_idle_days, of.archivable)
        for kind, of in figures.kinds.items()
        if of.count
    ]
    headings = ("Kind", "Live", "Weight", "Effective", "Idle days", "Archivable")
    show_rows(headings, rows, empty="No live memories.")
    counts = figures.model_dump(include={"people", "groups", "relations", "lessons", "new_today"})
    for line in (counts, figures.states, figures.layers):
        say(", ".join(f"{what.replace('_', ' ')}: {count}" for what, count in line.items()))


def health(folder: DirOption, config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Check the journal, and compare the cards with it. Exits 1 if something is wrong."""
    with open_store(folder, config) as store:
        _report(store.health(), as_json)


def rebuild(folder: DirOption, config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Make the cards anew from the journal. Exits 1 if the journal has damaged lines."""
    with open_store(folder, config) as store:
        _report(store.rebuild(), as_json)


def _report(found: "Health", as_json: bool) -> None:
    if as_json:
        dump(found)
    else:
        for problem in found.problems:
            say(f"Problem: {problem}.")
        say(f"{'Healthy' if found.ok else 'Not healthy'}. Memories on record: {found.memories:,}")
    raise typer.Exit(0 if found.ok else 1)
