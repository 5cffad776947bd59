"""What passes between the loop and the host: attempts, drafts and outcomes."""

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from guard.activity import Action
from guard.errors import GuardError, validated
from guard.records import Message
from guard.verdict import Usage, Verdict

GOING_OUT = ("passed", "sent_anyway")

_REASONING = re.compile(r"\A\s*<(think|thinking)>.*?</\1>\s*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Attempt:
    """A request for a draft."""

    number: int = 1
    constraint: str = ""
    """One line to add to the model's instructions; empty on the first attempt."""
    rejected: str | None = None
    """The draft before this one."""
    verdict: Verdict | None = None
    """Why it was rejected."""


@dataclass(frozen=True, slots=True)
class Draft:
    """A model's answer. One that only calls a tool or sends a picture passes."""

    text: str | None
    usage: Any = None
    """The provider's usage, as an object or a dict."""
    model: str | None = None
    raw: Any = None
    """Whatever the host wants back in `Outcome.draft`."""
    tool_calls: Sequence[Any] = ()
    media: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of an exchange."""

    text: str | None
    """What to send; `None` for nothing."""
    action: Action
    verdict: Verdict
    """On the last draft."""
    attempts: int
    draft: Draft | None = None
    """The last draft, whether or not it goes out."""
    usage: Usage = field(default_factory=Usage)
    """Of all drafts together."""

    @property
    def goes_out(self) -> bool:
        """Whether the last draft is handed on as it is."""
        return self.action in GOING_OUT


DraftLike = Draft | str | Sequence[str] | None
"""A list of strings is the bubbles of one reply, and `None` is chosen silence."""


def without_reasoning(text: str) -> str:
    """The text after a leading ``<think>`` block, for hosts that do not show one."""
    return _REASONING.sub("", text)


def as_draft(given: object) -> Draft | None:
    """Whatever a callback may return, as a draft."""
    if given is None or isinstance(given, Draft):
        return given
    if isinstance(given, str):
        return Draft(given)
    if isinstance(given, list | tuple) and all(isinstance(bubble, str) for bubble in given):
        return Draft("\n".join(given), raw=given)
    if inspect.iscoroutine(given):
        given.close()
        raise GuardError("the callback is async: await exchange.areply(...) instead")
    raise GuardError(
        f"should be a string, a list of strings, a Draft or None, not {type(given).__name__}",
        field="draft",
    )


def as_message(draft: Draft) -> Message:
    """A draft as it would stand in the history."""
    raw = draft.raw
    calls = raw.get("tool_calls") if isinstance(raw, Mapping) else getattr(raw, "tool_calls", None)
    fields = {
        "role": "assistant",
        "content": draft.text,
        "tool_calls": [_call(call) for call in draft.tool_calls or calls or ()],
        "media": draft.media,
    }
    return validated(Message, fields, within="draft")


def _call(call: Any) -> Any:
    return call.model_dump() if hasattr(call, "model_dump") else getattr(call, "__dict__", call)
