"""What one run of a handler says in one chat. However many bubbles that takes, it is one reply."""

import asyncio
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

from nonebot import logger
from nonebot.adapters import Bot
from nonebot.adapters.onebot.v11 import Message

import guard
from guard import Draft, Exchange, Guard, Outcome
from guard_hosts.calls import summary
from guard_hosts.listener import Listener
from nonebot_plugin_guard.onebot import Place, as_draft, reworded

own_send: ContextVar[bool] = ContextVar("own_send", default=False)
"""The outbox itself is sending, and the hooks let it by."""


class Outbox:
    """Judges bubbles as they come, and records those that arrive."""

    def __init__(
        self, bot: Bot, place: Place, exchange: Exchange, *, keeper: Guard, listener: Listener
    ) -> None:
        self.exchange = exchange
        self._bot, self._place, self._guard, self._listener = bot, place, keeper, listener
        self._lock = asyncio.Lock()
        self._waiting: list[Message] = []
        self._under_way: dict[int, Draft] = {}
        self._arrived: list[Draft] = []

    async def admit(self, message: Message, call: int) -> Message | None:
        """What may go out now in place of a bubble that the handler is sending."""
        if self.exchange.shadow:
            self._under_way[call] = as_draft([message])
            return message
        async with self._lock:
            bubbles, self._waiting = [*self._waiting, message], []
            if not self._arrived and await self._is_only_an_opening(bubbles):
                self._waiting = bubbles
                return None
            _log(outcome := await self._submit(bubbles))
            *earlier, last = _leaving(outcome, bubbles)
            await self._send(earlier)
            if last is not None:
                self._under_way[call] = _said(outcome)
            elif any(earlier):
                await self._record(_said(outcome), None)
            return last

    async def called(self, call: int, result: Any, *, failed: bool) -> None:
        """The call that `admit` let by has come back."""
        draft = self._under_way.pop(call, None)
        if draft is None or failed:
            return
        if self.exchange.shadow:
            self._arrived.append(draft)
        else:
            await self._record(draft, result)

    async def deliver(self, outcome: Outcome) -> None:
        """Send and record what the loop has decided on."""
        _log(outcome)
        bubbles = outcome.draft.raw if outcome.draft else [Message()]
        if any(leaving := _leaving(outcome, bubbles)):
            await self._record(_said(outcome), await self._send(leaving))
        await self._end_reply()

    async def close(self) -> None:
        """The reply is complete. What is sent later is another."""
        async with self._lock:
            bubbles, self._waiting = self._waiting, []
            if self.exchange.shadow and self._arrived:
                flowed = [bubble for draft in self._arrived for bubble in draft.raw]
                _log(outcome := await self._submit(flowed))
                await self.exchange.asent(outcome.draft, more=True)
            elif bubbles:
                await self.deliver(await self._submit(bubbles))
            await self._end_reply()

    async def _is_only_an_opening(self, bubbles: list[Message]) -> bool:
        """A first "嗯" is a brush-off only if nothing follows, so it waits for the next bubble."""
        draft, asked = as_draft(bubbles), self.exchange.message
        if draft.media:
            return False
        verifier, history = self._guard.verifier, [asked] if asked else []
        try:
            verdict = await verifier.averify(draft.text or "", history=history)
        except Exception:  # The loop meets the same fault next, and knows what to do about it.
            return False
        return {f.check for f in verdict.findings if f.level == "block"} == {"brush_off"}

    async def _submit(self, bubbles: list[Message]) -> Outcome:
        step = await self.exchange.asubmit(as_draft(bubbles), retry=False, record=False, more=True)
        assert isinstance(step, Outcome)
        return step

    async def _send(self, bubbles: Sequence[Message | None]) -> Any:
        token, address = own_send.set(True), self._place.address()
        try:
            results = [await self._bot.send_msg(message=b, **address) for b in bubbles if b]
        finally:
            own_send.reset(token)
        return results[0] if results else None

    async def _record(self, draft: Draft, result: Any) -> None:
        self._arrived.append(draft)
        message_id = result.get("message_id") if isinstance(result, dict) else None
        await self.exchange.asent(draft, message_id=message_id, more=True)

    async def _end_reply(self) -> None:
        arrived, self._arrived = self._arrived, []
        await self.exchange.asent()
        if arrived:
            reply = guard.Message(
                role="assistant",
                content="\n".join(draft.text for draft in arrived if draft.text),
                media=any(draft.media for draft in arrived),
                reply_to=self.exchange.message and self.exchange.message.id,
            )
            self._listener.note(self._place.chat(self._guard), reply)


def _leaving(outcome: Outcome, bubbles: Sequence[Message]) -> list[Message | None]:
    """What becomes of each bubble. The fallback line goes into the last."""
    if outcome.goes_out:
        return list(bubbles)
    *earlier, last = bubbles
    return [*(reworded(bubble, None) for bubble in earlier), reworded(last, outcome.text)]


def _said(outcome: Outcome) -> Draft:
    draft = outcome.draft or Draft(None)
    return draft if outcome.goes_out else replace(draft, text=outcome.text, usage=None)


def _log(outcome: Outcome) -> None:
    if line := summary(outcome):
        logger.info(line)
