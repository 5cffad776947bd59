"""Translates between the Responses API's items and the loop's messages."""

from collections.abc import Mapping, Sequence
from typing import Any

from agents.items import TResponseOutputItem
from agents.models.fake_id import FAKE_RESPONSES_ID
from openai.types.responses import ResponseOutputMessage, ResponseOutputText

from guard import Draft, Message, Outcome
from guard_hosts.calls import said

Item = Mapping[str, Any]


def as_messages(given: str | list[Any]) -> list[Message]:
    """A model call's input. Reasoning, and items of kinds that say nothing, are left out."""
    if isinstance(given, str):
        return [Message(role="user", content=given)]
    items = (item if isinstance(item, Mapping) else item.model_dump() for item in given)
    messages: list[Message] = []
    for message in filter(None, map(_message, items)):
        if message.tool_calls and messages and messages[-1].role == "assistant":
            # One response is several items here, and one message on record.
            before = messages.pop()
            message = said(before.content, before.tool_calls + message.tool_calls)
        messages.append(message)
    return messages


def as_draft(output: list[TResponseOutputItem]) -> Draft:
    """A model call's output."""
    messages = as_messages(output)
    return Draft(
        "\n".join(m.content for m in messages if m.role == "assistant" and m.content),
        tool_calls=[call for message in messages for call in message.tool_calls],
        media=any(item.type == "image_generation_call" for item in output),
    )


def stand_in(output: Sequence[TResponseOutputItem], outcome: Outcome) -> list[TResponseOutputItem]:
    """What takes a blocked output's place: its tool calls, the fallback line, or nothing."""
    if outcome.draft and outcome.draft.tool_calls:
        return [item for item in output if item.type != "message"]
    if outcome.text is None:
        return []
    text = ResponseOutputText(type="output_text", text=outcome.text, annotations=[])
    return [
        ResponseOutputMessage(
            id=FAKE_RESPONSES_ID,
            type="message",
            role="assistant",
            status="completed",
            content=[text],
        )
    ]


def _message(item: Item) -> Message | None:
    kind = item.get("type") or "message"
    if kind == "message" and "role" in item:
        message = Message.model_validate({"role": item["role"], "content": item.get("content")})
        return said(message.content) if message.role == "assistant" else message
    if kind.endswith("_call_output"):
        return Message(role="tool", content=_result(item), tool_call_id=item.get("call_id"))
    if kind.endswith("_call") and "call_id" in item:
        name = item.get("name") or kind
        arguments = item.get("arguments") or item.get("input")
        return said("", [{"id": item["call_id"], "name": name, "arguments": arguments}])
    if kind.endswith("_call"):  # The provider ran this tool itself.
        return Message(role="tool", content=_result(item), tool_call_id=item.get("id"))
    return None


def _result(item: Item) -> str:
    result = item.get("output") or item.get("results") or ""
    if isinstance(result, str):
        return result
    parts = result if isinstance(result, list) else [result]
    texts = (part.get("text") or part.get("stdout") for part in parts if isinstance(part, Mapping))
    return "\n".join(filter(None, texts))
