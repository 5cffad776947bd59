"""A chat completion, streamed or not, as a list of parts that each hold ``choices``."""

import json
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from guard.chat import Draft, without_reasoning

Json = dict[str, Any]

_EVENT_END = re.compile(rb"(?:\r?\n){2,}")


@dataclass(frozen=True)
class Completion:
    """A whole body is one part, whose choices have a ``message``; a stream has ``delta`` parts."""

    parts: list[Json]
    streamed: bool

    @classmethod
    def parse(cls, body: bytes, *, streamed: bool) -> Self | None:
        """`None` if it is an error, or anything else that is no completion."""
        try:
            parts = [json.loads(data) for data in (_events(body) if streamed else [body])]
            completion = cls(parts, streamed)
            for index in completion.indexes:
                completion.draft(index)
        except (ValueError, TypeError, AttributeError, RecursionError):
            return None
        return completion if completion.indexes else None

    @property
    def indexes(self) -> list[int]:
        """Which choices there are."""
        return sorted({_index(choice) for part in self.parts for choice in _choices(part)})

    @property
    def usage(self) -> Json | None:
        """The last usage that was reported; a stream that was cut has none."""
        return next((part["usage"] for part in reversed(self.parts) if part.get("usage")), None)

    def draft(self, index: int) -> Draft:
        """One choice, without its reasoning. The call's tokens are booked with the first."""
        said = [self._said(choice) for part in self.parts for choice in _choices(part, index)]
        text = without_reasoning("".join(_text(piece.get("content")) for piece in said))
        calls = _join_calls(said)
        return Draft(
            text,
            usage=self.usage if index == self.indexes[0] else None,
            model=next((part["model"] for part in self.parts if part.get("model")), None),
            raw=(self, index),
            tool_calls=calls,
            media=any(piece.get(key) for piece in said for key in ("audio", "images", "refusal")),
        )

    def choice(self, index: int, *, renumbered: int) -> list[Json]:
        """The pieces of one choice, under another index."""
        pieces = (choice for part in self.parts for choice in _choices(part, index))
        return [{**piece, "index": renumbered} for piece in pieces]

    def retold(self, pieces: list[Json], text: str | None) -> list[Json]:
        """A choice's tool calls with other words. Its reasoning and log-probabilities go."""
        key, index = "delta" if self.streamed else "message", pieces[0]["index"]
        calls = _join_calls([self._said(piece) for piece in pieces])
        said: Json = {"role": "assistant", "content": text}
        if calls:
            # A provider may refuse a history whose tool call lacks its reasoning.
            thought = "".join(_text(self._said(p).get("reasoning_content")) for p in pieces)
            said |= {"tool_calls": calls} | ({"reasoning_content": thought} if thought else {})
        return [{"index": index, key: said, "finish_reason": "tool_calls" if calls else "stop"}]

    def rebuilt(self, pieces: list[Json], usage: Json | None) -> bytes:
        """This completion with other choices, and the usage of all the calls that it took."""
        head = next(part for part in self.parts if _choices(part))
        if not self.streamed:
            return json.dumps(
                {**head, "choices": pieces} | ({"usage": usage} if usage else {})
            ).encode()
        head = {key: value for key, value in head.items() if key != "usage"}
        parts = [{**head, "choices": [piece]} for piece in pieces]
        parts += [part for part in self.parts if part.get("error")]
        return as_stream([*parts, *([{**head, "choices": [], "usage": usage}] if usage else [])])

    def _said(self, choice: Json) -> Json:
        return choice.get("delta" if self.streamed else "message") or {}


def as_stream(parts: Iterable[Json]) -> bytes:
    """Server-sent events, closed as OpenAI closes them."""
    return "".join(f"data: {data}\n\n" for data in [*map(json.dumps, parts), "[DONE]"]).encode()


def is_closing_event(event: bytes) -> bool:
    """Whether an event is the ``[DONE]`` that ends a stream."""
    return event.strip().removeprefix(b"data:").strip() == b"[DONE]"


def is_usage_event(event: bytes) -> bool:
    """Whether an event is the one that holds the usage and no choice."""
    try:
        (part,) = map(json.loads, _events(event))
        return part["choices"] == [] and bool(part["usage"])
    except (ValueError, TypeError, KeyError):
        return False


def split_events(buffer: bytes) -> tuple[list[bytes], bytes]:
    """The finished events of a stream, each with its ending, and the unfinished rest."""
    ends = [0, *(end.end() for end in _EVENT_END.finditer(buffer))]
    return [buffer[start:end] for start, end in pairwise(ends)], buffer[ends[-1] :]


def sum_usage(usages: Iterable[Json | None]) -> Json | None:
    """Add up the figures of several usage objects, nested ones too."""
    total: Json = {}
    for usage in filter(None, usages):
        for key, value in usage.items():
            if isinstance(value, dict):
                total[key] = sum_usage([total.get(key), value])
            elif isinstance(value, int | float) and not isinstance(value, bool):
                total[key] = (total.get(key) or 0) + value
            else:
                total.setdefault(key, value)
    return total or None


def _events(stream: bytes) -> Iterator[bytes]:
    for event in _EVENT_END.split(stream):
        data = b"\n".join(line[5:] for line in event.splitlines() if line.startswith(b"data:"))
        if data.strip() not in (b"", b"[DONE]"):
            yield data


def _choices(part: Json, index: int | None = None) -> list[Json]:
    return [c for c in part.get("choices") or () if index is None or _index(c) == index]


def _index(choice: Json) -> int:
    return int(choice.get("index") or 0)


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return "" + (content or "")


def _join_calls(said: list[Json]) -> list[Json]:
    """A stream sends each call's arguments in pieces."""
    calls: dict[int, Json] = {}
    for piece in said:
        older = [{"function": piece["function_call"]}] if piece.get("function_call") else []
        for position, fragment in enumerate(piece.get("tool_calls") or older):
            index = fragment.get("index", position)
            if index not in calls:
                calls[index] = deepcopy(fragment)
            elif more := (fragment.get("function") or {}).get("arguments"):
                function = calls[index].setdefault("function", {})
                function["arguments"] = (function.get("arguments") or "") + more
    return list(calls.values())
