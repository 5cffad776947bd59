"""One proxied request: ask, judge each choice, ask again under the constraint, answer."""

import json
from collections.abc import AsyncIterator, Mapping
from typing import Any

import httpx
from fastapi import Response

from guard.chat import Attempt, Draft, Exchange, Outcome
from guard.web.proxy.upstream import Refusal, Upstream
from guard.web.proxy.wire import (
    Completion,
    Json,
    is_closing_event,
    is_usage_event,
    split_events,
    sum_usage,
)
from guard.web.responses import failure

VERDICT_HEADER = "x-guard-verdict"


class Call:
    """A chat-completions request on its way through the guard."""

    def __init__(
        self, upstream: Upstream, headers: Mapping[str, str], request: Json, exchange: Exchange
    ) -> None:
        self._upstream, self._headers, self._exchange = upstream, headers, exchange
        self.streamed = bool(request.get("stream"))
        options = request.get("stream_options") or {}
        self._usage_wanted = not self.streamed or bool(options.get("include_usage"))
        self._request = _instructed(request, exchange.briefing)
        if self.streamed:  # Tokens can only be booked if the stream reports them.
            self._request["stream_options"] = {**options, "include_usage": True}
        self._completions: list[Completion] = []

    async def open(self, request: Json | None = None) -> httpx.Response:
        """Send the request, or a variant of it."""
        return await self._upstream.open(
            "chat/completions", self._headers, request or self._request
        )

    async def held(self) -> Response:
        """The answer, once every choice has its verdict."""
        response = await self.open()
        body = await self._upstream.read(response)
        first = self._parsed(response, body)
        outcomes = await self._judge(first)
        if all(outcome.attempts == 1 and outcome.goes_out for outcome in outcomes):
            events, rest = split_events(body) if first.streamed else ([], body)
            answer = self._upstream.relay(response, self._shown(events) + rest)
        elif pieces := [
            p for pair in zip(first.indexes, outcomes, strict=True) for p in _pieces(*pair)
        ]:
            usage = sum_usage(c.usage for c in self._completions) if self._usage_wanted else None
            answer = self._upstream.relay(response, first.rebuilt(pieces, usage))
        else:
            answer = failure(422, "reply_blocked", "the reply was blocked, and nothing is sent")
            answer.headers["x-should-retry"] = "false"
        answer.headers[VERDICT_HEADER] = _report(outcomes)
        return answer

    async def flowing(self, response: httpx.Response) -> AsyncIterator[bytes]:
        """In shadow mode: the stream as it comes, judged once it has all gone out."""
        seen: list[bytes] = []
        rest = b""
        async for chunk in self._upstream.chunks(response):
            events, rest = split_events(rest + chunk)
            seen += events
            # A client hangs up on the closing event, so that one waits for the verdict.
            yield self._shown([event for event in events if not is_closing_event(event)])
        if completion := Completion.parse(b"".join(seen) + rest, streamed=is_stream(response)):
            report = _report(await self._judge(completion))
            yield as_comment(report) if completion.streamed else b""
        yield b"".join(event for event in seen if is_closing_event(event)) + rest

    async def _judge(self, first: Completion) -> list[Outcome]:
        self._completions.append(first)
        outcomes = [await self._settle(first.draft(index)) for index in first.indexes]
        sent = (outcome.draft if outcome.goes_out else _stand_in(outcome) for outcome in outcomes)
        await self._exchange.asent(next(filter(None, sent), None))
        return outcomes

    async def _settle(self, draft: Draft) -> Outcome:
        async def generate(attempt: Attempt) -> Draft:
            if attempt.number == 1:
                return draft
            request = _instructed(self._request, attempt.constraint)
            request.pop("n", None)
            response = await self.open(request)
            again = self._parsed(response, await self._upstream.read(response))
            self._completions.append(again)
            return again.draft(again.indexes[0])

        return await self._exchange.areply(generate, record=False)

    def _parsed(self, response: httpx.Response, body: bytes) -> Completion:
        completion = Completion.parse(body, streamed=is_stream(response))
        if completion is None:  # An error under a good status, or nothing that could be judged.
            raise Refusal(self._upstream.relay(response, body))
        return completion

    def _shown(self, events: list[bytes]) -> bytes:
        return b"".join(e for e in events if self._usage_wanted or not is_usage_event(e))


def is_stream(response: httpx.Response | Response) -> bool:
    """Whether a body is server-sent events."""
    return "text/event-stream" in response.headers.get("content-type", "")


def as_comment(report: str) -> bytes:
    """The verdict's header, for a stream whose headers have gone out."""
    return f": {VERDICT_HEADER} {report}\n\n".encode()


def _pieces(index: int, outcome: Outcome) -> list[Json]:
    """What stands in the answer for one choice. Its tool calls stay, even if its words go."""
    assert outcome.draft is not None  # The upstream never chooses silence.
    completion, own_index = outcome.draft.raw
    pieces: list[Json] = completion.choice(own_index, renumbered=index)
    if outcome.goes_out:
        return pieces
    words = _stand_in(outcome)
    return list(completion.retold(pieces, words)) if words or outcome.draft.tool_calls else []


def _stand_in(outcome: Outcome) -> str | None:
    """A turn goes on after its tools, so beside a call it is too early for the fallback line."""
    return None if outcome.draft and outcome.draft.tool_calls else outcome.text


def _instructed(request: Json, instruction: str) -> Json:
    """A copy with a line added to the leading system message, which every endpoint accepts."""
    messages: list[Any] = list(request["messages"])
    if not instruction:
        return dict(request)
    if messages and messages[0]["role"] in ("system", "developer"):
        content: Any = messages[0].get("content") or ""
        more = (
            [{"type": "text", "text": instruction}]
            if isinstance(content, list)
            else f"\n\n{instruction}"
        )
        messages[0] = {**messages[0], "content": content + more}
    else:
        messages.insert(0, {"role": "system", "content": instruction})
    return {**request, "messages": messages}


def _report(outcomes: list[Outcome]) -> str:
    """For each choice: what became of it, and the rules that its last draft drew. No text."""
    return json.dumps(
        [
            {
                "action": outcome.action,
                "ok": outcome.verdict.ok,
                "attempts": outcome.attempts,
                "findings": {f.rule_id: f.level for f in reversed(outcome.verdict.findings)},
                **({"errors": len(outcome.verdict.errors)} if outcome.verdict.errors else {}),
            }
            for outcome in outcomes
        ],
        separators=(",", ":"),
    )
