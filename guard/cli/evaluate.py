"""``guard eval``"""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from guard.cli.options import ConfigOption, JsonOption, load_settings
from guard.cli.output import check_target, print_json, table, terminal
from guard.errors import GuardError
from guard.evaluation.cases import read_cases
from guard.evaluation.runs import as_run, changes_since
from guard.evaluation.tally import Rate, Result, judge, tally
from guard.pipeline import Verifier
from guard.text import printable, shorten


def command(
    files: Annotated[list[Path], typer.Argument(help="Labelled cases, as JSON Lines.")],
    check: Annotated[
        list[str] | None, typer.Option(help="Only this check's cases. Repeatable.")
    ] = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the wrong ones.")] = False,
    save: Annotated[Path | None, typer.Option(help="Save this run to a file.")] = None,
    baseline: Annotated[
        Path | None, typer.Option(help="A saved run: list what was fixed and what broke.")
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure what is caught, and what is falsely blocked, on labelled cases."""
    cases = [c for path in files for c in read_cases(path) if not check or c.check in check]
    if not cases:
        raise GuardError("no case was found" + (f" for {', '.join(check)}" if check else ""))
    check_target(save, files)
    results = judge(cases, Verifier(load_settings(config)))
    lists = {"misses": [result for result in results if not result.right]} if misses else {}
    if baseline:
        lists["fixed"], lists["broken"] = changes_since(baseline, results)
    if save:
        save.write_text(json.dumps(as_run(results), indent=1) + "\n", encoding="utf-8")
    if as_json:
        ids = {name: [result.case.id for result in listed] for name, listed in lists.items()}
        print_json(as_run(results) | ids)
        return
    console = terminal()
    for name, listed in lists.items():
        _show_list(console, name, listed)
    grid = table("check", "lang", right=("caught", "95%", "false alarms", "95%"))
    for row in tally(results):
        names = map(printable, (row.check, row.lang))
        grid.add_row(*names, *_cells(row.caught), *_cells(row.false_alarms))
    console.print(grid)


def _show_list(console: Console, name: str, results: list[Result]) -> None:
    console.print(f"{name.capitalize()}: {len(results)}", style="bold")
    for result in results:
        case = result.case
        got = ", ".join(f"{f.rule_id} on “{shorten(f.quote, 60)}”" for f in result.blocks)
        line = f"{case.id}: expected {case.rule or case.expect}, got {got or 'pass'}"
        console.print(printable(line), soft_wrap=True)
        console.print(f"    {shorten(case.turn.reply, 240)}", style="dim", soft_wrap=True)
    console.print()


def _cells(rate: Rate) -> tuple[str, str]:
    if not rate.of:
        return "-", ""
    low, high = rate.interval
    return f"{rate.count}/{rate.of} {rate.count / rate.of:6.1%}", f"{low * 100:.0f}-{high:.0%}"
