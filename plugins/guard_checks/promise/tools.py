"""What the tool calls in a conversation did, and whether they worked."""

import json
import re
from typing import Any, NamedTuple

from guard.plugin import Message, analyse, commitments, fold

_LONGEST = 4000
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.\-]")
_READS = re.compile(
    r"\b(?:search|find|get|list|look ?up|query|check|fetch|read|view|browse|quote|estimate|preview"
    r"|draft|compose|availability|weather)\b|查|搜|草稿"
)
_WRITES = re.compile(r"\b(?:and|or) (?:book|send|order|create|pay)\b|\bcheck ?(?:out|in)\b")
_FAILURE = re.compile(
    r"(?<!no )(?<!0 )(?<!without )\b(?:errors?|fail(?:ed|ure)?|denied|declined|rejected|refused"
    r"|invalid|unable"
    r"|unavailable|unauthori[sz]ed|forbidden|time[sd]? ?out|exception|insufficient|expired|bounced"
    r"|sold out|fully booked|out of stock|could ?n[o']t|cannot"
    r"|not (?:found|sent|available|delivered)"
    r"|no (?:availability|tables|seats|slots|rooms)|traceback|pending|awaiting|requires?|required"
    r"|draft)\b"
    r"|失败|错误|异常|超时|不足|已满|售罄|无法|拒绝|无效|未能|不存在|缺货|无权|过期|待支付|待确认"
    r"|未支付|无余|约满|草稿"
)
_SHOWS_DONE = re.compile(
    r"\b(?:booked|confirmed|sent|paid|shipped|delivered|placed|cancell?ed|refunded|scheduled"
    r"|submitted)\b|已[^满]|成功"
)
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
            acted = not _READS.search(name) or _WRITES.search(name) or _SHOWS_DONE.search(result)
            self.results.append(
                Outcome(message, name, arguments, _failed(message.content), bool(acted))
            )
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
        if isinstance(value, bool) and (key in _VERDICTS or _SHOWS_DONE.match(key)):
            return not value
    status = fields.get("status")
    if isinstance(status, str) and _SHOWS_DONE.fullmatch(status.lower()):
        return False
    return any(_complains(fields.get(key)) for key in _STATES)


def _complains(state: Any) -> bool:
    if isinstance(state, int):
        return 400 <= state < 600
    return isinstance(state, str) and bool(_FAILURE.search(fold(state[:200]).replace("_", " ")))
