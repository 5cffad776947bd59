"""Keeps a stream's events until the verdict, and plays them back."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, Self

from agents.items import TResponseOutputItem, TResponseStreamEvent
from openai.types import responses
from openai.types.responses import Response, ResponseUsage


class Recording:
    """A stream that remembers what has passed through it."""

    def __init__(self, stream: AsyncIterator[TResponseStreamEvent]) -> None:
        self._stream = stream
        self._events: list[TResponseStreamEvent] = []
        self._done: list[TResponseOutputItem] = []
        self._response: Response | None = None

    async def __aiter__(self) -> AsyncIterator[TResponseStreamEvent]:
        async for event in self._stream:
            self._events.append(event)
            if event.type == "response.output_item.done":
                self._done.append(event.item)
            elif event.type == "response.completed":
                self._response = event.response
            yield event

    async def to_the_end(self) -> Self:
        """Read it all, and show none of it."""
        async for _ in self:
            pass
        return self

    @property
    def output(self) -> list[TResponseOutputItem] | None:
        """`None` if the stream failed. Some providers leave the last event's output empty."""
        return None if self._response is None else self._response.output or self._done

    @property
    def usage(self) -> ResponseUsage | None:
        """`None` if the provider gave none."""
        return None if self._response is None else self._response.usage

    def replay(
        self, output: list[TResponseOutputItem] | None, rejected: Sequence["Recording"]
    ) -> Iterator[TResponseStreamEvent]:
        """The events, or those of another ``output``, with the rejected drafts' tokens added."""
        if self._response is None:
            yield from (
                e for e in self._events if e.type.endswith(("failed", "incomplete", "error"))
            )
            return
        for earlier in rejected:
            self._response.usage = _sum(self._response.usage, earlier.usage)
        if output is None:
            yield from self._events
            return
        self._response.output = output
        for number, (kind, fields) in enumerate(_retold(self._response)):
            yield kind(sequence_number=number, **fields)


def _retold(response: Response) -> Iterator[tuple[Any, dict[str, Any]]]:
    opening = response.model_copy(update={"output": [], "status": "in_progress", "usage": None})
    yield responses.ResponseCreatedEvent, {"type": "response.created", "response": opening}
    for index, item in enumerate(response.output):
        whole = {"output_index": index, "item": item}
        empty = item.model_copy(update={"content": []}) if item.type == "message" else item
        added = {**whole, "type": "response.output_item.added", "item": empty}
        yield responses.ResponseOutputItemAddedEvent, added
        if item.type == "message" and (part := item.content[0]).type == "output_text":
            place = {"item_id": item.id, "output_index": index, "content_index": 0, "logprobs": []}
            delta = {**place, "type": "response.output_text.delta", "delta": part.text}
            yield responses.ResponseTextDeltaEvent, delta
        yield responses.ResponseOutputItemDoneEvent, {**whole, "type": "response.output_item.done"}
    yield responses.ResponseCompletedEvent, {"type": "response.completed", "response": response}


def _sum(one: Any, other: Any) -> Any:
    """Two usages, or two of their fields, added up."""
    if one is None or other is None:
        return other if one is None else one
    if isinstance(one, int | float):
        return one + other
    fields = type(one).model_fields
    return one.model_copy(
        update={name: _sum(getattr(one, name, None), getattr(other, name, None)) for name in fields}
    )
