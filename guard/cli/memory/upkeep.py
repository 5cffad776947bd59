"""``guard memory week``, ``letter``, ``analyze``, ``compress`` and ``rollback``."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from guard.cli.memory.common import (
    ApplyOption,
    GroupOption,
    UserOption,
    dump,
    open_store,
    say,
    show_memories,
    show_rows,
)
from guard.cli.options import ConfigOption, DirOption, JsonOption, OptionalDirOption, load_settings
from guard.cli.output import check_target, print_json
from guard.errors import GuardError

if TYPE_CHECKING:
    from guard.memory.upkeep import Compressor, Report

WeekOption = Annotated[
    str | None, typer.Option("--week", help="An ISO week, such as 2026-W07. By default, this one.")
]
NotesOption = Annotated[
    Path | None, typer.Option("--notes", help="A folder of Markdown notes, in place of --dir.")
]
ReportOption = Annotated[
    Path | None, typer.Option("--report", help="Write a report: JSON if *.json, else Markdown.")
]


def week(
    folder: DirOption,
    user: UserOption = None,
    group: GroupOption = None,
    week: WeekOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Roll a week's events up into one."""
    from guard.memory.upkeep import roll_up_week

    with open_store(folder, config) as store:
        summary = roll_up_week(store, user=user, group=group, week=week)
    if as_json:
        print_json(summary and summary.model_dump(mode="json"))
    else:
        show_memories([summary] if summary else [], empty="No events in that week.")


def letter(
    folder: DirOption,
    user: UserOption = None,
    group: GroupOption = None,
    week: WeekOption = None,
    language: Annotated[
        Literal["zh", "en"] | None, typer.Option(help="By default, that of the memories.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write the weekly letter."""
    from guard.memory.upkeep import weekly_letter

    with open_store(folder, config) as store:
        text = weekly_letter(store, user=user, group=group, week=week, language=language)
    if as_json:
        print_json({"letter": text})
    else:
        for line in text.split("\n"):
            say(line)


def analyze(
    folder: OptionalDirOption = None,
    notes: NotesOption = None,
    report: ReportOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score each memory or note. Nothing is changed."""
    check_target(report)
    with _compressor(folder, notes, config) as compressor:
        _tell(compressor.analyze(), report, as_json)


def compress(
    mode: Annotated[Literal["case", "summary", "delete"], typer.Argument(help="What to do.")],
    folder: OptionalDirOption = None,
    notes: NotesOption = None,
    older_than: Annotated[
        int | None,
        typer.Option(min=0, help="Only what was untouched for so many days: 0, or 90 to delete."),
    ] = None,
    apply: ApplyOption = False,
    report: ReportOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Shorten or delete memories or notes, after a backup."""
    check_target(report)
    with _compressor(folder, notes, config) as compressor:
        _tell(compressor.compress(mode, older_than=older_than, apply=apply), report, as_json)


def rollback(
    backup: Annotated[str | None, typer.Argument(help="By default, the latest.")] = None,
    folder: OptionalDirOption = None,
    notes: NotesOption = None,
    apply: ApplyOption = False,
    report: ReportOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Undo a compression."""
    check_target(report)
    with _compressor(folder, notes, config) as compressor:
        _tell(compressor.rollback(backup, apply=apply), report, as_json)


@contextmanager
def _compressor(
    folder: Path | None, notes: Path | None, config: Path | None
) -> Iterator["Compressor"]:
    from guard.memory.upkeep import Compressor

    if notes is not None:
        yield Compressor(notes, llm=load_settings(config).llm)
    elif folder is not None:
        with open_store(folder, config) as store:
            yield Compressor(store, llm=store.settings.llm)
    else:
        raise GuardError("give --dir for a guard folder, or --notes for Markdown notes")


def _tell(report: "Report", path: Path | None, as_json: bool) -> None:
    if path is not None:
        is_json = path.suffix.lower() == ".json"
        path.write_text(report.model_dump_json(indent=1) if is_json else report.markdown(), "utf-8")
    if as_json:
        dump(report)
        return
    rows = [
        (r.name, r.value, r.grade, "stale" * r.stale, r.action if report.changes else "", r.reason)
        for r in report.rows
    ]
    show_rows(("Name", "Value", "Grade", "Age", "Action", "Why not"), rows, empty="Nothing there.")
    say(
        report.headline
        + (" Add --apply to do it." if report.changes and not report.applied else "")
    )
