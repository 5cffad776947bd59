"""``guard tokens``"""

from pathlib import Path
from typing import Annotated, Any

import typer

from guard.activity import FILE_NAME, Activity
from guard.cli.options import ConfigOption, DirOption, JsonOption, load_settings
from guard.cli.output import print_json, table, terminal
from guard.errors import GuardError
from guard.ledger import TokenLedger, Total
from guard.text import shorten

_FIGURES = ("calls", "input", "cached", "output")


def command(
    folder: DirOption,
    by: Annotated[
        list[str] | None,
        typer.Option(help="purpose, model, chat or day. Repeatable; by default, purpose."),
    ] = None,
    since: Annotated[str | None, typer.Option(help="The first day, as YYYY-MM-DD.")] = None,
    until: Annotated[str | None, typer.Option(help="The last day, as YYYY-MM-DD.")] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Sum up the tokens that were booked, and what they cost."""
    axes: list[Any] = list(dict.fromkeys(",".join(by or ["purpose"]).replace(" ", "").split(",")))
    folder = folder.expanduser()
    settings = load_settings(config, folder)
    prices, budget = settings.tokens.prices, settings.tokens.daily_budget
    with TokenLedger(_activity(folder), prices=prices, timezone=settings.timezone) as ledger:
        rows = ledger.totals(axes, since=since, until=until)
        total, today = ledger.total(since=since, until=until), ledger.used_today()
    if as_json:
        fields = {*_FIGURES, "cost", "unpriced"}
        print_json(
            {
                "rows": [row.model_dump(include={*axes, *fields}) for row in rows],
                "total": total.model_dump(include=fields),
                "today": {"used": today, "budget": budget},
            }
        )
        return
    _show(axes, rows, total)
    if budget is not None:
        terminal().print(f"Today: {today:,} of a budget of {budget:,} tokens.")


def _activity(folder: Path) -> Activity | None:
    """The folder's activity, read-only; `None` where nothing has been recorded yet."""
    if not folder.is_dir():
        raise GuardError(f"{folder}: no such folder")
    return Activity(folder, readonly=True) if (folder / FILE_NAME).exists() else None


def _show(axes: list[str], rows: list[Total], total: Total) -> None:
    console = terminal()
    if not rows:
        console.print("No tokens were booked.")
        return
    grid = table(*axes, right=(*_FIGURES, "cost"))
    for row in rows:
        labels = (shorten(str(getattr(row, axis) or "unknown"), 40) for axis in axes)
        grid.add_row(*labels, *_figures(row))
    grid.add_row("total", *[""] * (len(axes) - 1), *_figures(total), style="bold")
    console.print(grid)
    if total.unpriced:
        models = ", ".join(shorten(model, 60) for model in total.unpriced)
        console.print(f"No price for: {models}. Set one under [tokens.prices] in guard.toml.")


def _figures(row: Total) -> list[str]:
    cost = [] if row.cost is None else [f"{row.cost:,.4f}"]
    counts = [f"{getattr(row, name):,}" for name in _FIGURES]
    return [*counts, " + ".join(cost + ["unpriced"] * bool(row.unpriced))]
