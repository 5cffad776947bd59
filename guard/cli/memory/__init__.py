"""``guard memory``"""

from collections.abc import Callable

import typer

from guard.cli.memory import care, entries, relations, transfer, upkeep

app = typer.Typer(no_args_is_help=True, help="Look into the memory in a guard folder, and tend it.")

_PANELS: dict[str, dict[str, Callable[..., None]]] = {
    "Memories": {
        "add": entries.add,
        "list": entries.list_,
        "recall": entries.recall,
        "remove": entries.remove,
        "forget": entries.forget,
        "promises": entries.promises,
    },
    "Relations and lessons": {
        "relate": relations.relate,
        "relations": relations.relations,
        "graph": relations.graph,
        "lesson": relations.lesson,
        "lessons": relations.lessons,
    },
    "Upkeep": {
        "week": upkeep.week,
        "letter": upkeep.letter,
        "analyze": upkeep.analyze,
        "compress": upkeep.compress,
        "rollback": upkeep.rollback,
    },
    "The folder": {
        "import": transfer.import_,
        "export": transfer.export,
        "backups": transfer.backups,
        "archive": care.archive,
        "stats": care.stats,
        "health": care.health,
        "rebuild": care.rebuild,
    },
}
for panel, commands in _PANELS.items():
    for name, command in commands.items():
        app.command(name, rich_help_panel=panel)(command)
