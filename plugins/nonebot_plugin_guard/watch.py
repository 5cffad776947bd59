"""Knows which handlers are guarded, and keeps an outbox for each chat that they speak in."""

import asyncio
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from nonebot.adapters import Bot, Event
from nonebot.adapters.onebot.v11 import MessageEvent
from nonebot.matcher import Matcher

from guard import Guard, Signal
from guard_hosts.listener import Listener
from nonebot_plugin_guard.onebot import Place, heard, is_to_me, place_of
from nonebot_plugin_guard.outbox import Outbox


@dataclass(slots=True)
class Run:
    """One run of a guarded handler."""

    outboxes: dict[Place, Outbox] = field(default_factory=dict)
    opening: asyncio.Lock = field(default_factory=asyncio.Lock)
    over: bool = False
    """The handler has returned, though a task that it started may still send."""

    async def close(self) -> None:
        """Its replies are complete."""
        self.over = True
        for outbox in list(self.outboxes.values()):
            await outbox.close()


class Watch:
    """The plugin's state while NoneBot runs."""

    def __init__(self, guard: Guard, plugins: set[str]) -> None:
        self.guard = guard
        self._plugins, self._listener = plugins, Listener(guard)
        self._runs: WeakKeyDictionary[Matcher, Run] = WeakKeyDictionary()

    async def observe(self, event: MessageEvent, place: Place) -> Signal:
        """Record and score a message."""
        chat = place.chat(self.guard)
        return await self._listener.observe(chat, heard(event), to_me=is_to_me(event))

    def guard_run(self, matcher: Matcher) -> Run:
        """Guard this run of a handler from now on."""
        return self._runs.setdefault(matcher, Run())

    def run_of(self, matcher: Matcher) -> Run | None:
        """A handler's run, if its plugin is a chosen one or it has asked to be guarded."""
        return self.guard_run(matcher) if self._is_chosen(matcher) else self._runs.get(matcher)

    async def open(self, bot: Bot, event: Event, place: Place, **sources: Any) -> Outbox:
        """An outbox that answers the event. Anywhere else, or after a notice, it speaks first."""
        message, to_me = None, False
        if isinstance(event, MessageEvent) and place_of(dict(event)) == place:
            message, to_me = heard(event), is_to_me(event)
        chat = place.chat(self.guard)
        exchange = await self._listener.receive(chat, message, to_me=to_me, **sources)
        return Outbox(bot, place, exchange, keeper=self.guard, listener=self._listener)

    def _is_chosen(self, matcher: Matcher) -> bool:
        plugin = matcher.plugin
        while plugin and not {plugin.name, plugin.module_name} & self._plugins:
            plugin = plugin.parent_plugin
        return plugin is not None
