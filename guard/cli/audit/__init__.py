"""``guard audit``"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from guard.cli.options import ConfigOption, JsonOption, load_settings
from guard.errors import GuardError


def _panel(title: str) -> Any:
    return lambda text, *names, **more: typer.Option(
        *names, help=text, rich_help_panel=title, show_default=False, **more
    )


_reading, _knowing, _narrowing, _reporting, _scaling = map(
    _panel, ["Reading", "What the bot knew", "Narrowing", "Reports", "Scale"]
)
_Words = list[str] | None


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Files, folders or .gz archives; - is standard input."),
    ] = None,
    bot: Annotated[_Words, _reading("The bot's name or ID. Repeatable.")] = None,
    format: Annotated[str | None, _reading("The format, if it is not recognised.")] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None, _reading("How to read 03/04/26.")
    ] = None,
    strict: Annotated[bool, _knowing("The transcript is all that it knew.", "--strict")] = False,
    memory: Annotated[Path | None, _knowing("A guard folder, as it stood at the time.")] = None,
    since: Annotated[str | None, _narrowing("From this day or time.")] = None,
    until: Annotated[str | None, _narrowing("Up to and including this day or time.")] = None,
    chat: Annotated[_Words, _narrowing("A conversation's ID or title. Repeatable.")] = None,
    ignore: Annotated[
        _Words, _narrowing("Skip replies with these words, or this /regex/. Repeatable.")
    ] = None,
    notes: Annotated[bool, _reporting("Print notes as well as blocks.", "--notes")] = False,
    quiet: Annotated[bool, _reporting("Print only the summary.", "--quiet", "-q")] = False,
    html: Annotated[Path | None, _reporting("Write one self-contained page.")] = None,
    jsonl: Annotated[Path | None, _reporting("Write the findings as JSON Lines.")] = None,
    csv: Annotated[Path | None, _reporting("Write the findings as CSV.")] = None,
    baseline: Annotated[Path | None, _reporting("An earlier run's --json or --jsonl.")] = None,
    fail: Annotated[bool, _reporting("Exit 1 if a reply is blocked.", "--fail")] = False,
    max_rate: Annotated[
        str | None, _reporting("Exit 1 if more than this share is blocked: 2% or 0.02.")
    ] = None,
    jobs: Annotated[int, _scaling("Processes; 0 is one a core.", "--jobs", "-j", min=0)] = 1,
    scheduler: Annotated[str | None, _scaling("A Dask scheduler's address.")] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check every reply in transcripts: how often, where and how did the bot go wrong?"""
    # Imported here, so that the other commands start without them.
    from guard.audit.checking import Checking
    from guard.audit.intake import Reading
    from guard.audit.selection import Selection
    from guard.cli.audit.session import Reports, run

    if memory is None and files and len(files) == 1 and (files[0] / "journal.jsonl").is_file():
        memory = files[0]  # A guard folder is checked against its own store.
    settings = load_settings(config, memory)
    selection = Selection.of(
        since=since, until=until, ignore=ignore or (), zone=settings.zone, dates=dates
    )
    limit = _share(max_rate) if max_rate else None
    code = run(
        files or [],
        Reading(format, bot or settings.names, dates, chat or ()),
        Checking(settings, strict, memory, selection),
        Reports(as_json, quiet, notes, html, jsonl, csv, baseline),
        max_rate=0.0 if fail else limit,
        jobs=jobs,
        scheduler=scheduler,
    )
    raise typer.Exit(code)


def _share(written: str) -> float:
    with suppress(ValueError):
        share = float(written.removesuffix("%")) / (100 if written.endswith("%") else 1)
        if 0 <= share <= 1:
            return share
    raise GuardError(f"write it like 2% or 0.02, not {written!r}", field="--max-rate")
