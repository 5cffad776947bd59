"""What the tool calls in a conversation did, and whether they worked."""

import json
import re
from typing import Any, NamedTuple

from guard.plugin import Message, analyse, commitments, fold
from guard_checks.promise.lexicons import RESULTS

_LONGEST = 4000
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.\-]")
_VERDICTS = ("ok", "success", "succeeded")
_COMPLAINTS = (
    "error",
    "errors",
    "err",
    "exception",
    "error_code",
    "errcode",
    "is_error",
    "iserror",
)
_STATES = ("status", "state", "result", "code", "status_code", "message", "msg", "reason", "detail")


class Outcome(NamedTuple):
    """A tool's result, with the call that it answers."""

    message: Message
    name: str
    """The tool's name, as folded words."""
    call: str
    """Its arguments."""
    failed: bool
    acted: bool
    """It changed something, or shows a change; a search does neither."""

    @property
    def gist(self) -> commitments.Gist:
        """What its arguments and its result speak of."""
        words = f"{self.name} {self.call[:_LONGEST]} {self.message.content[:_LONGEST]}"
        return analyse(words.replace('"', " ")).read(commitments.whole_gist)


class Outcomes:
    """The results in a history, oldest first."""

    def __init__(self) -> None:
        self.results: list[Outcome] = []
        self.this_turn: list[Outcome] = []
        """Those since a user last spoke."""
        self._waiting: list[tuple[str | None, str, str]] = []

    def add(self, message: Message) -> None:
        if message.tool_calls:
            self._waiting += [(call.id, call.name, call.arguments) for call in message.tool_calls]
        elif message.role == "tool":
            name, arguments = self._call_of(message)
            name = fold(_CAMEL.sub(" ", name))
            result = fold(message.content[:_LONGEST]).replace("_", " ")
            named = RESULTS.labels(name)
            acted = "reads" not in named or "writes" in named or _shows_done(result)
            self.results.append(Outcome(message, name, arguments, _failed(message.content), acted))
            self.this_turn.append(self.results[-1])
        elif message.role == "user":
            self.this_turn = []
            self._waiting.clear()

    def _call_of(self, result: Message) -> tuple[str, str]:
        ids = [call[0] for call in self._waiting]
        if not ids:
            return result.name or "", ""
        place = ids.index(result.tool_call_id) if result.tool_call_id in ids else 0
        return self._waiting.pop(place)[1:]


def _failed(content: str) -> bool:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        data = content
    if not isinstance(data, dict):
        return data is False or (isinstance(data, str) and _complains(data[:200]))
    fields = {key.lower(): value for key, value in data.items()}
    if any(fields.get(key) for key in _COMPLAINTS):
        return True
    for key, value in fields.items():
        if isinstance(value, bool) and (key in _VERDICTS or _shows_done(key)):
            return not value
    status = fields.get("status")
    if (
        isinstance(status, str)
        and status.isalpha()
        and _shows_done(status.lower())
        and not _complains(status)
    ):
        return False
    return any(_complains(fields.get(key)) for key in _STATES)


def _shows_done(folded: str) -> bool:
    return "shows_done" in RESULTS.labels(folded)


def _complains(state: Any) -> bool:
    if isinstance(state, int):
        return 400 <= state < 600
    return isinstance(state, str) and "failure" in RESULTS.labels(
        fold(state[:200]).replace("_", " ")
    )
