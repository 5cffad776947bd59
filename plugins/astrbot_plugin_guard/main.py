"""The hooks that AstrBot calls."""

import asyncio
from functools import partial
from typing import Any

from astrbot.api import AstrBotConfig, logger
from astrbot.api.event import AstrMessageEvent, filter
from astrbot.api.provider import LLMResponse, ProviderRequest
from astrbot.api.star import Context, Star, StarTools
from astrbot.core.agent.message import TextPart

from guard import Guard
from guard_hosts.listener import Listener

from .answer import Answer
from .reading import as_messages, chat_of, heard, told
from .settings import open_guard

_ANSWER = "reply_guard_answer"
_FIRST, _LAST = 10_000, -10_000


class ReplyGuard(Star):
    """Checks each reply of the model before it is sent or saved."""

    guard: Guard

    def __init__(self, context: Context, config: AstrBotConfig) -> None:
        super().__init__(context)
        self._form = config

    async def initialize(self) -> None:
        folder = StarTools.get_data_dir("astrbot_plugin_guard")
        timezone = self.context.get_config().get("timezone")
        self.guard = await asyncio.to_thread(open_guard, folder, self._form, timezone)
        self._listener = Listener(self.guard)

    async def terminate(self) -> None:
        await self.guard.aclose()

    @filter.event_message_type(filter.EventMessageType.ALL, priority=_FIRST)
    async def listen(self, event: AstrMessageEvent) -> None:
        """Keep a group's history, and turn streaming off: no later hook can."""
        # AstrBot would post an exception from here into the chat, and stop the event.
        try:
            chat, message = chat_of(self.guard, event), heard(event)
            if chat.settings.mode != "shadow":
                event.set_extra("enable_streaming", False)
            if event.get_group_id() and (message.content or message.media):
                await self._listener.observe(chat, message, to_me=event.is_at_or_wake_command)
        except Exception:
            logger.exception("reply-guard: taking in a message failed")

    @filter.on_llm_request(priority=_LAST)
    async def brief(self, event: AstrMessageEvent, request: ProviderRequest) -> None:
        """Take what other plugins have added as sources, and add the memories."""
        chat = chat_of(self.guard, event, request.conversation and request.conversation.cid)
        sources: dict[str, Any] = {"system": told(event, request)}
        if not event.get_group_id():  # A group's saved turns do not say who spoke.
            sources["history"] = as_messages(request.contexts or ())
        exchange = await self._listener.receive(chat, heard(event), to_me=True, **sources)
        if exchange.briefing:
            request.extra_user_content_parts.append(TextPart(text=exchange.briefing).mark_as_temp())
        note = partial(self._listener.note, chat)
        event.set_extra(_ANSWER, Answer(self.context, request, exchange, note))

    @filter.on_agent_begin()
    async def begin(self, event: AstrMessageEvent, run_context: Any) -> None:
        """Keep hold of the messages that will be saved."""
        if answer := event.get_extra(_ANSWER):
            answer.begin(run_context)

    @filter.on_llm_response(priority=_FIRST)
    async def settle(self, event: AstrMessageEvent, response: LLMResponse) -> None:
        """Verify and draft again, before any other plugin sees the answer."""
        aborted = event.is_stopped() or event.get_extra("agent_stop_requested")
        if (answer := event.get_extra(_ANSWER)) and response.role == "assistant" and not aborted:
            await answer.settle(event, response)

    @filter.on_decorating_result(priority=_FIRST)
    async def screen(self, event: AstrMessageEvent) -> None:
        """Hold back a dropped reply, and blocked words beside a tool call."""
        if answer := event.get_extra(_ANSWER):
            await answer.screen(event)
