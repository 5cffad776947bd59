"""LangChain: ``create_agent(model, middleware=[GuardMiddleware(bot)])``."""
# ruff: noqa: E402

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from guard import Draft, Exchange, Guard, Message, Outcome, require, without_reasoning
from guard_hosts.calls import asettle, begin, last_raw, said, settle
from guard_hosts.speaker import checked, find_speaker

require("langchain.agents.middleware", extra="langchain")

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    RemoveMessage,
    SystemMessage,
    ToolMessage,
)
from langchain_core.runnables.config import merge_configs, var_child_runnable_config
from langgraph.config import get_config
from langgraph.constants import TAG_NOSTREAM

__all__ = ["GuardMiddleware"]

Request = ModelRequest[Any]
Response = ModelResponse[Any]

_DROPPED = "reply_guard_dropped"
_MEDIA = {"image", "audio", "video", "file"}


class GuardMiddleware(AgentMiddleware[AgentState[Any], Any]):
    """Verifies each model call of an agent. The run's ``context`` is, or holds, the `Speaker`."""

    def __init__(self, bot: Guard) -> None:
        super().__init__()
        self._bot = checked(bot)

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        exchange = self._begin(request)
        with _stream_held(exchange):
            return _response(settle(exchange, lambda added: _draft(handler(_told(request, added)))))

    async def awrap_model_call(
        self, request: Request, handler: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        async def ask(added: str) -> Draft:
            return _draft(await handler(_told(request, added)))

        exchange = await asyncio.to_thread(self._begin, request)
        with _stream_held(exchange):
            return _response(await asettle(exchange, ask))

    def after_agent(self, state: AgentState[Any], runtime: object) -> dict[str, Any] | None:
        """Take out the blank message that stood for a dropped reply."""
        blanks = [m.id for m in state["messages"] if m.id and _DROPPED in m.response_metadata]
        return {"messages": [RemoveMessage(id=blank) for blank in blanks]} if blanks else None

    def _begin(self, request: Request) -> Exchange:
        speaker = find_speaker(request.runtime.context)
        thread = get_config().get("configurable", {}).get("thread_id")
        if speaker.thread is None and thread is not None:
            speaker = replace(speaker, thread=str(thread))
        messages = [_message(message) for message in request.messages]
        return begin(self._bot, speaker, messages, system=request.system_prompt)


@contextmanager
def _stream_held(exchange: Exchange) -> Iterator[None]:
    """Tag the call, not the model, which a later middleware may swap."""
    tags = [] if exchange.shadow else [TAG_NOSTREAM]
    token = var_child_runnable_config.set(merge_configs(get_config(), {"tags": tags}))
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


def _told(request: Request, added: str) -> Request:
    if not added:
        return request
    system = request.system_message
    if system is None:
        return request.override(system_message=SystemMessage(added))
    if isinstance(system.content, str):
        content: object = f"{system.content}\n\n{added}"
    else:  # Blocks may carry cache marks.
        content = [*system.content, {"type": "text", "text": added}]
    return request.override(system_message=system.model_copy(update={"content": content}))


def _message(message: BaseMessage) -> Message:
    text = str(message.text)
    if isinstance(message, AIMessage):
        return said(text, _calls(message))
    if isinstance(message, ToolMessage):
        return Message(role="tool", content=text, tool_call_id=message.tool_call_id)
    if isinstance(message, SystemMessage):
        return Message(role="system", content=text)
    media = _has_media(message)
    return Message(role="user", content=text, name=message.name, id=message.id, media=media)


def _calls(message: AIMessage) -> list[dict[str, Any]]:
    calls: list[Any] = [*message.tool_calls, *message.invalid_tool_calls]
    return [{"id": c["id"], "name": c["name"] or "", "arguments": c["args"]} for c in calls]


def _has_media(message: BaseMessage) -> bool:
    return any(block["type"] in _MEDIA for block in message.content_blocks)


def _reply_in(response: Response) -> AIMessage:
    return next((m for m in response.result if isinstance(m, AIMessage)), AIMessage(""))


def _draft(response: Response) -> Draft:
    reply = _reply_in(response)
    is_data = response.structured_response is not None
    return Draft(
        None if is_data else without_reasoning(str(reply.text)),
        usage=reply.usage_metadata,
        model=reply.response_metadata.get("model_name"),
        raw=response,
        tool_calls=_calls(reply),
        media=_has_media(reply),
    )


def _response(outcome: Outcome) -> Response:
    response: Response = last_raw(outcome)
    if outcome.goes_out:
        return response
    reply = _reply_in(response)
    if _calls(reply):
        blocks = [b for b in reply.content if isinstance(b, dict) and b.get("type") != "text"]
        wordless = reply.model_copy(update={"content": blocks or ""})
        return replace(response, result=[wordless if m is reply else m for m in response.result])
    # With no message at all, an agent that has called a tool would go round again.
    stand_in = AIMessage(
        outcome.text or "",
        name=reply.name,
        usage_metadata=reply.usage_metadata,
        response_metadata={} if outcome.text else {_DROPPED: True},
    )
    return ModelResponse(result=[stand_in])
