"""A model that wraps the real one. An output guardrail could not ask for a second draft."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from agents import (
    AgentOutputSchemaBase,
    Model,
    ModelResponse,
    ModelSettings,
    MultiProvider,
    Tool,
    TResponseInputItem,
    Usage,
)
from agents.items import TResponseOutputItem, TResponseStreamEvent
from agents.retry import ModelRetryAdvice, ModelRetryAdviceRequest

from guard import Draft, Exchange, Guard
from guard_hosts.calls import asettle, begin, joined, witness
from guard_hosts.openai_agents.items import as_draft, as_messages, stand_in
from guard_hosts.openai_agents.streams import Recording
from guard_hosts.speaker import checked, find_speaker

Input = str | list[TResponseInputItem]


class GuardedModel(Model):
    """Verifies each call of a model, or of a model's name. Run it inside `Speaker.speaking`."""

    def __init__(self, bot: Guard, model: Model | str) -> None:
        self._bot, self._given = checked(bot), model

    @cached_property
    def _inner(self) -> Model:
        # A name is looked up on first use, as the SDK does: the key may be set after import.
        given = self._given
        return MultiProvider().get_model(given) if isinstance(given, str) else given

    @property
    def model(self) -> str | None:
        """The real model's name."""
        name = getattr(self._inner, "model", None)
        return name if isinstance(name, str) else None

    async def get_response(
        self,
        system_instructions: str | None,
        input: Input,
        model_settings: ModelSettings,
        tools: list[Tool],
        output_schema: AgentOutputSchemaBase | None,
        *args: Any,
        **kwargs: Any,
    ) -> ModelResponse:
        rest: tuple[Any, ...] = (input, model_settings, tools, output_schema, *args)
        responses: list[ModelResponse] = []

        async def ask(added: str) -> Draft:
            told = joined(system_instructions, added) or None
            responses.append(response := await self._inner.get_response(told, *rest, **kwargs))
            return self._draft(response.output, response.usage, output_schema)

        outcome = await asettle(await self._begin(system_instructions, input, kwargs), ask)
        response = responses[-1]
        if len(responses) > 1:
            response = replace(response, usage=Usage())
            for each in responses:
                response.usage.add(each.usage)
        if outcome.goes_out:
            return response
        return replace(response, output=stand_in(response.output, outcome))

    async def stream_response(
        self,
        system_instructions: str | None,
        input: Input,
        model_settings: ModelSettings,
        tools: list[Tool],
        output_schema: AgentOutputSchemaBase | None,
        *args: Any,
        **kwargs: Any,
    ) -> AsyncIterator[TResponseStreamEvent]:
        rest: tuple[Any, ...] = (input, model_settings, tools, output_schema, *args)
        recordings: list[Recording] = []

        def stream(added: str) -> Recording:
            told = joined(system_instructions, added) or None
            recordings.append(Recording(self._inner.stream_response(told, *rest, **kwargs)))
            return recordings[-1]

        def draft(recording: Recording) -> Draft:
            return self._draft(recording.output, recording.usage, output_schema)

        async def ask(added: str) -> Draft:
            return draft(await stream(added).to_the_end())

        exchange = await self._begin(system_instructions, input, kwargs)
        if exchange.shadow:
            async for event in stream(exchange.briefing):
                yield event
            await asyncio.to_thread(witness, exchange, draft(recordings[0]))
            return
        outcome = await asettle(exchange, ask)
        *rejected, last = recordings
        output = None if outcome.goes_out else stand_in(last.output or [], outcome)
        for event in last.replay(output, rejected):
            yield event

    def get_default_model_settings(self) -> ModelSettings | None:
        return self._inner.get_default_model_settings()

    def get_retry_advice(self, request: ModelRetryAdviceRequest) -> ModelRetryAdvice | None:
        return self._inner.get_retry_advice(request)

    async def close(self) -> None:
        await self._inner.close()

    # The runner calls these three as well, and the real model's behaviour depends on them.
    def _get_request_settings(self, settings: ModelSettings, **details: Any) -> ModelSettings:
        return self._inner._get_request_settings(settings, **details)

    def _supports_default_prompt_cache_key(self) -> bool:
        supports = getattr(self._inner, "_supports_default_prompt_cache_key", None)
        return bool(supports and supports())

    async def _cleanup_on_run_end(self, owner: object) -> None:
        await self._inner._cleanup_on_run_end(owner)

    async def _begin(self, system: str | None, given: Input, options: dict[str, Any]) -> Exchange:
        on_server = options.get("previous_response_id") or options.get("conversation_id")
        return await asyncio.to_thread(
            lambda: begin(
                self._bot, find_speaker(), as_messages(given), system=system, whole=not on_server
            )
        )

    def _draft(
        self,
        output: list[TResponseOutputItem] | None,
        usage: object,
        schema: AgentOutputSchemaBase | None,
    ) -> Draft:
        is_speech = output is not None and (schema is None or schema.is_plain_text())
        draft = replace(as_draft(output or []), usage=usage, model=self.model)
        return draft if is_speech else replace(draft, text=None)
