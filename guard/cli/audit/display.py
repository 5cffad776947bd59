"""An audit in the terminal."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from guard.audit.results import Flagged, Results
from guard.cli.findings import show_finding
from guard.cli.output import complain, table, terminal
from guard.text import printable, shorten

_LISTED_PROBLEMS, _LISTED_CHATS, _LISTED_FILES = 50, 5, 5
_REDRAW_SECONDS = 0.1
_LEFT_OUT = {
    "ignored": "matched --ignore",
    "outside_period": "outside the period",
    "undated": "without a time, so in no period",
}


@contextmanager
def progress_bar(results: Results) -> Iterator[Callable[[float], None]]:
    """On standard error, if that is a terminal. It has no thread, since workers are forked."""
    console = terminal(stderr=True)
    columns = BarColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    off = not console.is_terminal
    with Progress(
        *columns, console=console, transient=True, auto_refresh=False, disable=off
    ) as bar:
        task, drawn = bar.add_task("Reading", total=1), 0.0

        def advance(share: float) -> None:
            nonlocal drawn
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                totals, drawn = results.tally.totals, time.monotonic()
                words = f"{share:.0%}  {totals['replies']:,} replies, {totals['blocked']:,} blocked"
                bar.update(task, completed=share, description=words, refresh=True)

        yield advance


def show_problems(results: Results) -> None:
    """Say on standard error what could not be read."""
    console = terminal(stderr=True)
    lines = [f"skipped {problem}" for problem in islice(results.problems(), _LISTED_PROBLEMS)]
    if more := len(results.broken) + len(results.refused) - len(lines):
        lines.append(f"skipped {more:,} more; --json lists them all")
    if others := results.passed_over:
        names = ", ".join(others[:_LISTED_FILES]) + ", …" * (len(others) > _LISTED_FILES)
        lines.append(f"passed over {_many(len(others), 'file')} in no known format: {names}")
    for error, count in results.tally.plugin_errors.items():
        lines.append(f"a check failed on {_many(count, 'reply')}: {error}")
    for line in lines:
        console.print(printable(line), style="yellow", soft_wrap=True)
    for failure in results.failures:
        complain(printable(str(failure)))


def show_findings(console: Console, results: Results, *, notes: bool) -> None:
    """Each block, and each note if asked."""
    for reply in results.flagged:
        for finding in reply.findings:
            if notes or finding.level == "block":
                show_finding(console, reply.reply, finding, place=_place(reply))


def show_summary(console: Console, summary: dict[str, Any]) -> None:
    """Rates by check, the worst conversations, what changed, and the totals."""
    before = (summary.get("baseline") or {}).get("before")
    checks = table("check", right=("blocked", "rate", *["before"] * bool(before), "noted"))
    for name, row in summary["checks"].items():
        earlier = [f"{before['checks'].get(name, {'rate': 0})['rate']:.2%}"] if before else []
        checks.add_row(
            name, f"{row['blocked']:,}", f"{row['rate']:.2%}", *earlier, str(row["noted"])
        )
    console.print(checks, "")
    if summary["worst"] and summary["conversations"] > 1:
        worst = table("worst conversations", "place", right=("blocked", "replies"))
        worst.columns[1].overflow = "fold"
        for chat in summary["worst"][:_LISTED_CHATS]:
            place = chat["file"] + (f":{chat['line']}" if chat["line"] else "")
            name = shorten(chat["title"] or chat["conversation"], 40)
            worst.add_row(name, printable(place), f"{chat['blocked']:,}", f"{chat['replies']:,}")
        console.print(worst, "")
    if "baseline" in summary:
        _show_changes(console, summary["baseline"])
    headline = (
        f"{summary['blocked']:,} of {_many(summary['replies'], 'reply')} blocked "
        f"({summary['rate']:.2%}), in {_many(summary['conversations'], 'conversation')}."
    )
    console.print(headline, style="bold red" if summary["blocked"] else "bold green")
    for remark in _remarks(summary):
        console.print(remark, soft_wrap=True)


def _show_changes(console: Console, changes: dict[str, Any]) -> None:
    console.print(f"Since the baseline: {changes['new']:,} new, {changes['gone']:,} gone.")
    for sign, key, style in (("+", "first_new", "red"), ("-", "first_gone", "green")):
        for row in changes[key]:
            line = f"  {sign} {row['file']}:{row['line']} {row['check']}/{row['rule']} "
            console.print(printable(line) + shorten(row["quote"], 50), style=style, soft_wrap=True)
    console.print()


def _remarks(summary: dict[str, Any]) -> Iterator[str]:
    if count := summary["unchecked"]:
        yield (
            f"{_many(count, 'claim')} could not be checked, since what the bot recalled is unknown."
            " Add --memory DIR, or --strict if the transcript is all that it knew."
        )
    if count := summary["noted"]:
        yield f"{_many(count, 'reply')} passed with a note; --notes prints them."
    if count := summary["other_language"]:
        yield f"{_many(count, 'reply')} in neither Chinese nor English got only some checks."
    for reason, count in summary["left_out"].items():
        if count:
            yield f"Left out: {_many(count, 'reply')} ({_LEFT_OUT[reason]})."
    if count := summary["broken"]:
        yield f"Skipped: {_many(count, 'broken record')}."
    if failed := summary["failed"]:
        yield f"Not audited, or not to the end: {_many(len(failed), 'file')}."


def _place(reply: Flagged) -> str:
    about = [
        f"{reply.chat.file}:{reply.line}",
        f"{shorten(reply.chat.title or reply.chat.id, 40)}, message {reply.turn}",
        reply.time and f"{reply.time:%Y-%m-%d %H:%M}",
        reply.user and f"to {shorten(reply.user_name or reply.user, 30)}",
    ]
    return "  ".join(str(part) for part in about if part)


def _many(count: int, noun: str) -> str:
    plural = noun.removesuffix("y") + "ies" if noun.endswith("y") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"
