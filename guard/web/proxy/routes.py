"""The two routes of the proxy, and how a stream is kept alive while it is held."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from fastapi import APIRouter, Body, Header, Request, Response
from fastapi.responses import StreamingResponse

from guard.chat import Exchange, Guard
from guard.errors import GuardError
from guard.web.api.chats import Where
from guard.web.api.shared import Bot
from guard.web.proxy.call import VERDICT_HEADER, Call, as_comment, is_stream
from guard.web.proxy.upstream import Refusal, Upstream, passed_on
from guard.web.proxy.wire import Json, as_stream

router = APIRouter(prefix="/v1", tags=["proxy"])

KEEP_ALIVE_SECONDS = 10.0

IdHeader = Annotated[str | None, Header(description="Percent-encoded. Gives the chat a memory.")]
_PENDING = {VERDICT_HEADER: "pending", "x-accel-buffering": "no"}


@router.get("/models", response_model=dict[str, Any])
async def list_models(request: Request) -> Response:
    """The upstream's own list."""
    upstream: Upstream = request.app.state.upstream
    try:
        response = await upstream.open("models", request.headers)
        return upstream.relay(response, await upstream.read(response))
    except Refusal as refusal:
        return refusal.response


@router.post("/chat/completions", response_model=dict[str, Any])
async def complete_chat(
    body: Annotated[dict[str, Any], Body()],
    request: Request,
    bot: Bot,
    x_guard_user: IdHeader = None,
    x_guard_group: IdHeader = None,
    x_guard_thread: IdHeader = None,
) -> Response:
    """The upstream's completion, verified. The header ``x-guard-verdict`` tells how it fared."""
    if not isinstance(body.get("stream_options") or {}, dict):
        raise GuardError("should be an object", field="stream_options")
    named = {"user": x_guard_user, "group": x_guard_group, "thread": x_guard_thread}
    where = Where(**{name: _decoded(value, name) for name, value in named.items()})
    exchange = await _begin(bot, where, body)
    call = Call(request.app.state.upstream, request.headers, body, exchange)
    if call.streamed and exchange.shadow:
        return await _flowing(call)
    answer = asyncio.ensure_future(_held(call))
    if call.streamed and not (await asyncio.wait([answer], timeout=KEEP_ALIVE_SECONDS))[0]:
        return StreamingResponse(_kept_alive(answer), 200, _PENDING, "text/event-stream")
    return await answer


def _decoded(header: str | None, name: str) -> str | None:
    """An ID from its header. Mending bad bytes could make two people one."""
    try:
        return header and unquote_to_bytes(header.encode("latin-1")).decode()
    except UnicodeError:
        raise GuardError("should be percent-encoded UTF-8", field=f"x-guard-{name}") from None


async def _begin(bot: Guard, where: Where, body: Json) -> Exchange:
    named = where.user is not None or where.group is not None
    chat = where.chat(bot) if named else bot.anonymous_chat()
    # The request is all that the model knows, so what is not in it has no source.
    messages: Any = body.get("messages")
    return await chat.aresume(messages, user=where.user, memories=[], promises=[])


async def _held(call: Call) -> Response:
    try:
        return await call.held()
    except Refusal as refusal:
        return refusal.response


async def _kept_alive(answer: "asyncio.Future[Response]") -> AsyncIterator[bytes]:
    """The headers have gone out, so the verdict follows as a comment and an error as an event."""
    try:
        while not answer.done():
            yield b": keep-alive\n\n"
            await asyncio.wait([answer], timeout=KEEP_ALIVE_SECONDS)
        response = answer.result()
        if VERDICT_HEADER in response.headers:
            yield as_comment(response.headers[VERDICT_HEADER])
        yield bytes(response.body) if is_stream(response) else _as_events(response)
    finally:
        answer.cancel()


async def _flowing(call: Call) -> Response:
    try:
        response = await call.open()
    except Refusal as refusal:
        return refusal.response

    async def events() -> AsyncIterator[bytes]:
        try:
            async for chunk in call.flowing(response):
                yield chunk
        except Refusal as refusal:
            yield _as_events(refusal.response)

    return StreamingResponse(events(), headers=passed_on(response.headers) | _PENDING)


def _as_events(response: Response) -> bytes:
    try:
        error = json.loads(bytes(response.body))["error"]
    except (ValueError, TypeError, KeyError):
        error = {"message": f"the upstream answered {response.status_code}, and with no stream"}
    return as_stream([{"error": error}])
