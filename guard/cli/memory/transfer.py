"""``guard memory import | export | backups``"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from guard.cli.memory.common import ApplyOption, UserOption, dump, open_store, say
from guard.cli.options import ConfigOption, DirOption, JsonOption
from guard.cli.output import check_target, print_json


def import_(
    source: Annotated[
        Path,
        typer.Argument(help="Our export, Jasmine's folder or bundle, or MemoryCoreClaw's file."),
    ],
    folder: DirOption,
    apply: ApplyOption = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Back up and remove what is there, rather than merge.")
    ] = False,
    shared: Annotated[bool, typer.Option("--shared", help="Let every chat recall them.")] = False,
    user: Annotated[
        str | None, typer.Option(help="Whom the memories are about that name nobody.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import memories. It previews unless given --apply."""
    source.stat()  # A mistyped source makes no folder.
    with TemporaryDirectory() as empty:
        # A preview does not so much as make the folder.
        target = folder if apply or any(folder.glob("*.jsonl")) else Path(empty)
        with open_store(target, config, create=True) as store:
            report = store.import_(source, apply=apply, replace=replace, shared=shared, user=user)
    if as_json:
        dump(report)
        return
    for warning in report.warnings:
        say(f"Note: {warning}.")
    counts = report.model_dump(include={"added", "merged", "superseded", "removed"})
    say(f"From {report.format}: " + ", ".join(f"{n} {what}" for what, n in counts.items()) + ".")
    if report.backup:
        say(f"What was there is in the backup {report.backup}.")
    if not apply:
        say("A preview. Add --apply to import.")


def export(
    folder: DirOption,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; else it is printed.")
    ] = None,
    user: UserOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Export all memories, or one person's, as JSON."""
    check_target(output)
    with open_store(folder, config) as store:
        bundle = store.export(user=user)
    if output is None:
        print_json(bundle)
        return
    output.write_text(json.dumps(bundle, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    if as_json:
        print_json({"output": str(output), "memories": len(bundle["memories"])})
    else:
        say(f"Wrote {output}. Memories: {len(bundle['memories']):,}")


def backups(
    folder: DirOption,
    create: Annotated[bool, typer.Option("--create", help="Make one now.")] = False,
    restore: Annotated[
        str | None, typer.Option(metavar="NAME", help="Back up the present, then go back to one.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the backups of the journal, make one, or go back to one."""
    with open_store(folder, config) as store:
        if create:
            store.backups.create()
        if restore is not None:
            store.backups.restore(restore)
        names = store.backups.list()
    if as_json:
        print_json(names)
        return
    for name in names or ["No backups."]:
        say(f"{name}  (restored)" if name == restore else name)
