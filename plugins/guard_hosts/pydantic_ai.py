"""Pydantic AI: ``Agent(model, capabilities=[GuardCapability(bot)])``."""
# ruff: noqa: E402

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Self

from guard import Draft, Exchange, Guard, Message, Outcome, require, without_reasoning
from guard_hosts.calls import asettle, begin, said, witness
from guard_hosts.speaker import checked, find_speaker

require("pydantic_ai.capabilities", extra="pydantic-ai")

from pydantic_ai import RunContext
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    InstructionPart,
    ModelMessage,
    ModelRequestAttempt,
    ModelResponse,
    SystemPromptPart,
    TextContent,
    TextPart,
    UserPromptPart,
)
from pydantic_ai.models import (
    CompletedStreamedResponse,
    Model,
    ModelRequestContext,
    ModelRequestParameters,
    StreamedResponse,
)
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

__all__ = ["GuardCapability", "ReplyDropped"]


class ReplyDropped(Exception):
    """Nothing is to be sent. A run cannot end without output, so it ends with this."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__("the reply was blocked, and nothing is sent")
        self.outcome = outcome


@dataclass
class GuardCapability(AbstractCapability[Any]):
    """Verifies each model request of an agent. The run's ``deps`` are, or hold, the `Speaker`."""

    bot: Guard
    _exchange: Exchange | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        checked(self.bot)

    @classmethod
    def get_serialization_name(cls) -> None:
        """A `Guard` cannot be written in an agent spec."""

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        return replace(self)

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._exchange = await asyncio.to_thread(self._begin, ctx.deps, request_context)
        return request_context

    def get_wrapper_model(self, model: Model) -> Model | None:
        # `RetryModelRequest` would be shorter, but it comes after a stream has been shown.
        return _GuardedModel(model, self._exchange) if self._exchange else None

    def _begin(self, deps: object, request: ModelRequestContext) -> Exchange:
        system = InstructionPart.join(request.model_request_parameters.instruction_parts or ())
        messages = [ours for theirs in request.messages for ours in _messages(theirs)]
        return begin(self.bot, find_speaker(deps), messages, system=system)


class _GuardedModel(WrapperModel):
    def __init__(self, wrapped: Model, exchange: Exchange) -> None:
        super().__init__(wrapped)
        self._exchange = exchange

    async def request(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ModelResponse:
        return await self._settled(
            model_request_parameters,
            lambda told: self.wrapped.request(messages, model_settings, told),
        )

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncIterator[StreamedResponse]:
        exchange, parameters, inner = self._exchange, model_request_parameters, self.wrapped

        async def collected(told: ModelRequestParameters) -> ModelResponse:
            async with inner.request_stream(messages, model_settings, told, run_context) as stream:
                async for _ in stream:
                    pass
                return stream.get()

        if exchange.shadow:
            told = _told(parameters, exchange.briefing)
            async with inner.request_stream(messages, model_settings, told, run_context) as stream:
                yield stream
            await asyncio.to_thread(witness, exchange, self._draft(stream.get(), parameters))
        else:
            yield CompletedStreamedResponse(
                await self._settled(parameters, collected),
                model_request_parameters=self._as_sent(parameters),
                replay_events=True,
            )

    async def _settled(
        self,
        parameters: ModelRequestParameters,
        request: Callable[[ModelRequestParameters], Awaitable[ModelResponse]],
    ) -> ModelResponse:
        responses: list[ModelResponse] = []

        async def ask(added: str) -> Draft:
            responses.append(await request(_told(parameters, added)))
            return self._draft(responses[-1], parameters)

        outcome = await asettle(self._exchange, ask)
        *rejected, response = responses
        if rejected:  # So that the run's usage counts them.
            attempts = [*map(_attempt, rejected), *(response.failed_attempts or ())]
            response = replace(response, failed_attempts=attempts)
        return response if outcome.goes_out else _stand_in(response, outcome)

    def _as_sent(self, parameters: ModelRequestParameters) -> ModelRequestParameters:
        """With the output mode that the model has chosen, where the agent left it open."""
        return self.wrapped.prepare_request(None, parameters)[1]

    def _draft(self, response: ModelResponse, parameters: ModelRequestParameters) -> Draft:
        is_data = self._as_sent(parameters).output_mode in ("native", "prompted")
        return Draft(
            None if is_data else without_reasoning(response.text or ""),
            usage=response.usage,
            model=response.model_name,
            tool_calls=_calls(response.tool_calls),
            media=bool(response.files),
        )


def _told(parameters: ModelRequestParameters, added: str) -> ModelRequestParameters:
    if not added:
        return parameters
    parts = [*(parameters.instruction_parts or ()), InstructionPart(added, dynamic=True)]
    return replace(parameters, instruction_parts=parts)


def _messages(message: ModelMessage) -> Iterator[Message]:
    if isinstance(message, ModelResponse):
        yield said(message.text or "", _calls(message.parts))
    for part in message.parts:
        if isinstance(part, SystemPromptPart):
            yield Message(role="system", content=part.content)
        elif isinstance(part, UserPromptPart):
            items = [part.content] if isinstance(part.content, str) else part.content
            words = [item.content if isinstance(item, TextContent) else item for item in items]
            texts = [text for text in words if isinstance(text, str)]
            yield Message(role="user", content="\n".join(texts), media=len(texts) < len(items))
        elif isinstance(part, BaseToolReturnPart):
            result = part.model_response_str()
            yield Message(role="tool", content=result, tool_call_id=part.tool_call_id)


def _calls(parts: Sequence[object]) -> list[dict[str, Any]]:
    calls = (part for part in parts if isinstance(part, BaseToolCallPart))
    return [{"id": c.tool_call_id, "name": c.tool_name, "arguments": c.args} for c in calls]


def _attempt(response: ModelResponse) -> ModelRequestAttempt:
    return ModelRequestAttempt(
        model_name=response.model_name or "",
        provider_name=response.provider_name,
        outcome="rejected",
        kind="retry",
        timestamp=response.timestamp,
        duration=response.duration or timedelta(),
        usage=response.usage,
    )


def _stand_in(response: ModelResponse, outcome: Outcome) -> ModelResponse:
    if response.tool_calls:
        return replace(response, parts=[p for p in response.parts if not isinstance(p, TextPart)])
    if outcome.text is None:
        raise ReplyDropped(outcome)
    return replace(response, parts=[TextPart(outcome.text)], provider_response_id=None)
