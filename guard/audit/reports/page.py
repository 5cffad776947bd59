"""The HTML report: one file, with its data, style and script inside."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files
from itertools import chain, islice
from typing import Any, TextIO

from jinja2 import Environment

from guard.audit.reports.data import to_json
from guard.audit.results import Flagged, Results

MOST_REPLIES = 25_000
"""Beyond this a page grows too heavy to open. Blocked replies have the first claim to a place."""

_LISTED_PROBLEMS = 200


def write_page(stream: TextIO, results: Results, summary: dict[str, Any]) -> None:
    """Transcript text goes in as JSON, and the script only ever shows it as text."""
    style = _asset("page.css")
    script = "\n".join(map(_asset, ["words.js", "charts.js", "findings.js", "page.js"]))
    problems = islice(chain(results.failures, results.problems()), _LISTED_PROBLEMS)
    about = {"flagged": len(results.flagged), "problems": list(map(str, problems))}
    template = Environment(autoescape=True).from_string(_asset("page.html.jinja"))
    pieces = template.generate(
        policy=f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}",
        style=style,
        script=script,
        summary=_embedded(summary | about),
        replies=map(_embedded, map(_shown, _chosen(results))),
    )
    stream.writelines(pieces)


def _chosen(results: Results) -> Iterator[Flagged]:
    room_for_notes = MOST_REPLIES - results.tally.totals["blocked"]

    def has_place(reply: Flagged) -> bool:
        nonlocal room_for_notes
        if any(finding.level == "block" for finding in reply.findings):
            return True
        room_for_notes -= 1
        return room_for_notes >= 0

    return islice(filter(has_place, results.flagged), MOST_REPLIES)


def _shown(reply: Flagged) -> dict[str, Any]:
    return {
        "chat": reply.chat._asdict(),
        "line": reply.line,
        "turn": reply.turn,
        "time": reply.time and f"{reply.time:%Y-%m-%d %H:%M}",
        "user": reply.user_name or reply.user,
        "bot": reply.bot_name,
        "text": reply.reply,
        "before": reply.before,
        "after": reply.after,
        "findings": [f.model_dump(exclude={"quote", "sure"}) for f in reply.findings],
    }


def _embedded(value: object) -> str:
    """JSON that cannot end its script element."""
    return to_json(value).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
