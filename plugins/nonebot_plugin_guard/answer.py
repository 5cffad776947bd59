"""The way in for a chat plugin that can draft again."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from nonebot.adapters.onebot.v11 import Message, MessageSegment

from guard import Attempt, Draft, GuardError, Outcome, without_reasoning
from nonebot_plugin_guard.onebot import as_draft
from nonebot_plugin_guard.outbox import Outbox

Bubble = str | Message | MessageSegment
Written = Bubble | Sequence[Bubble] | Draft | None


class Answer:
    """The message that a handler is answering; `receive` returns it."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self.exchange = outbox.exchange
        """The loop's own, with ``prompt``, ``briefing``, ``signal``, and ``aadd`` for tools."""

    async def reply(self, generate: Callable[[Attempt], Awaitable[Written] | Written]) -> Outcome:
        """Draft, verify, draft again under the constraint, and send.

        ``generate`` returns text, a `Message`, a list of those as bubbles, a `Draft`, or `None`.
        """

        async def draft(attempt: Attempt) -> Draft | None:
            is_async = inspect.iscoroutinefunction(generate)
            written = generate(attempt) if is_async else await asyncio.to_thread(generate, attempt)
            return _draft(await written if isinstance(written, Awaitable) else written)

        await self._outbox.close()
        outcome = await self.exchange.areply(draft, record=False)
        await self._outbox.deliver(outcome)
        return outcome


def _draft(written: Written) -> Draft | None:
    if written is None:
        return None
    if isinstance(written, Draft):
        text = written.text and without_reasoning(written.text)
        return replace(written, text=text, raw=[_message(text or "")])
    if isinstance(written, list | tuple) and not isinstance(written, Message):
        return as_draft([_message(bubble) for bubble in written] or [Message()])
    return as_draft([_message(written)])


def _message(bubble: object) -> Message:
    if isinstance(bubble, str):  # A model's words are text, even if they look like a CQ code.
        text = without_reasoning(bubble)
        return Message(MessageSegment.text(text) if text else None)
    if isinstance(bubble, Message | MessageSegment):
        return Message(bubble)
    raise GuardError(f"should be text or a Message, not {type(bubble).__name__}", field="draft")
