"""Runs an audit, sends its reports where they were asked for, and decides the exit code."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from guard.audit.checking import Checking
from guard.audit.intake import Reading
from guard.audit.reports.baseline import Baseline
from guard.audit.reports.data import write_csv, write_json, write_jsonl
from guard.audit.reports.page import write_page
from guard.audit.reports.summary import summarise
from guard.audit.results import Results
from guard.audit.run import audit
from guard.audit.source import Input, find_inputs
from guard.audit.workers import workers
from guard.cli.audit.display import progress_bar, show_findings, show_problems, show_summary
from guard.cli.output import check_target, complain, terminal
from guard.errors import GuardError

_TOO_MANY_BLOCKED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


@dataclass(frozen=True)
class Reports:
    """What is to be printed and written."""

    as_json: bool
    quiet: bool
    notes: bool
    html: Path | None
    jsonl: Path | None
    csv: Path | None
    baseline: Path | None


def run(
    paths: list[Path],
    reading: Reading,
    checking: Checking,
    reports: Reports,
    *,
    max_rate: float | None,
    jobs: int,
    scheduler: str | None,
) -> int:
    """The whole command, after its options are read."""
    if not paths and sys.stdin.isatty():
        raise GuardError("name a transcript, or pipe one in")
    baseline = Baseline.load(reports.baseline) if reports.baseline else None
    with TemporaryDirectory() as scratch, closing(Results(Path(scratch))) as results:
        try:
            inputs = find_inputs(paths or [Path("-")], Path(scratch))
            _check_targets(reports, inputs)
            with workers(jobs, scheduler) as mapper, progress_bar(results) as advance:
                audit(inputs, results, reading, checking, mapper, advance)
        except KeyboardInterrupt:
            replies = results.tally.totals["replies"]
            terminal(stderr=True).print(f"Stopped after {replies:,} replies; nothing was written.")
            return _INTERRUPTED
        summary = summarise(results)
        show_problems(results)
        if not summary["replies"]:
            if not results.failures:
                complain(_why_nothing(summary, reading))
            return _BAD_INPUT
        if baseline:
            summary["baseline"] = baseline.compare(results)
        _report(results, summary, reports)
    if summary["failed"]:
        return _BAD_INPUT
    if max_rate is None or summary["rate"] <= max_rate:
        return 0
    if max_rate:
        complain(f"{summary['rate']:.2%} of replies are blocked; the limit is {max_rate:.2%}")
    return _TOO_MANY_BLOCKED


def _check_targets(reports: Reports, inputs: Sequence[Input]) -> None:
    targets = [path for path in (reports.html, reports.jsonl, reports.csv) if path]
    for target in targets:
        check_target(target, (given.path for given in inputs))
    if len({target.resolve() for target in targets}) < len(targets):
        raise GuardError("each report needs a file of its own")


def _why_nothing(summary: dict[str, Any], reading: Reading) -> str:
    if left_out := [
        f"{n:,} {why.replace('_', ' ')}" for why, n in summary["left_out"].items() if n
    ]:
        return f"no reply is left to check: {', '.join(left_out)}"
    if reading.chats and summary["files"]:
        return f"no conversation with a bot reply has the ID or title {' or '.join(reading.chats)}"
    return "no bot reply with words in it was found"


def _report(results: Results, summary: dict[str, Any], reports: Reports) -> None:
    if reports.html:
        with _created(reports.html) as stream:
            write_page(stream, results, summary)
    for path, write in ((reports.jsonl, write_jsonl), (reports.csv, write_csv)):
        if path:
            with _created(path) as stream:
                write(stream, results)
    if reports.as_json:
        write_json(sys.stdout, results, summary)
        return
    console = terminal()
    if not reports.quiet:
        show_findings(console, results, notes=reports.notes)
    show_summary(console, summary)


def _created(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="")
