"""Ties the watch into NoneBot."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from typing import Any

from nonebot import get_driver, get_loaded_plugins, get_plugin_config, logger
from nonebot.adapters import Bot as AnyBot
from nonebot.adapters.onebot.v11 import Bot, GroupMessageEvent, MessageEvent
from nonebot.exception import MockApiException
from nonebot.log import LoguruHandler
from nonebot.matcher import Matcher, current_bot, current_event, current_matcher
from nonebot.message import event_preprocessor, run_postprocessor
from nonebot.rule import Rule
from nonebot.typing import T_State

from guard import Guard, GuardError
from nonebot_plugin_guard.answer import Answer
from nonebot_plugin_guard.config import Config
from nonebot_plugin_guard.onebot import Place, destination, is_to_me, outgoing, place_of
from nonebot_plugin_guard.outbox import own_send
from nonebot_plugin_guard.watch import Run, Watch

_SPEAK = "_guard_speak"

_driver = get_driver()
_running: Watch | None = None

logging.getLogger("guard").addHandler(LoguruHandler())


def get_guard() -> Guard:
    """The plugin's `Guard`, once NoneBot has started."""
    return _watch().guard


def worth_answering() -> Rule:
    """Passes private messages, and those in a group for which the signal says to speak."""

    async def speaks(event: MessageEvent, state: T_State) -> bool:
        return bool(state.get(_SPEAK, is_to_me(event)))

    return Rule(speaks)


async def receive(
    *,
    system: str | None = None,
    memories: Sequence[Any] | Mapping[str, Any] | None = None,
    promises: Sequence[Any] | None = None,
    tools_visible: bool = True,
) -> Answer:
    """In a handler: begin to answer its event, with these sources. See `Chat.receive`.

    What the handler sends from here on is checked, whether or not its plugin is a chosen one.
    """
    bot, event = current_bot.get(None), current_event.get(None)
    if not isinstance(bot, Bot) or event is None or (place := place_of(dict(event))) is None:
        raise GuardError("call receive() in the handler of a OneBot v11 event that has a chat")
    run = _watch().guard_run(current_matcher.get())
    if earlier := run.outboxes.pop(place, None):
        await earlier.close()
    sources = {"system": system, "memories": memories, "promises": promises}
    run.outboxes[place] = await _watch().open(
        bot, event, place, tools_visible=tools_visible, **sources
    )
    return Answer(run.outboxes[place])


def _watch() -> Watch:
    if _running is None:
        raise GuardError("NoneBot has not started yet")
    return _running


@_driver.on_startup
async def _start() -> None:
    global _running
    config = get_plugin_config(Config)
    _running = Watch(
        await asyncio.to_thread(config.open, _driver.config.nickname), config.guard_plugins
    )
    loaded = {name for plugin in get_loaded_plugins() for name in (plugin.name, plugin.module_name)}
    for name in sorted(config.guard_plugins - loaded):
        logger.warning(f"GUARD_PLUGINS names {name!r}, but no such plugin is loaded")


@_driver.on_shutdown
async def _stop() -> None:
    if _running is not None:
        await _running.guard.aclose()


@event_preprocessor
async def _listen(event: GroupMessageEvent, state: T_State) -> None:
    if event.user_id == event.self_id:
        state[_SPEAK] = False
        return
    # NoneBot throws the event away if a preprocessor raises.
    with logger.catch(message="the guard could not take in a message"):
        state[_SPEAK] = (await _watch().observe(event, Place("group", event.group_id))).speak


@Bot.on_calling_api
async def _check(bot: AnyBot, api: str, data: dict[str, Any]) -> None:
    if (guarded := _guarded(bot, api, data)) is None:
        return
    run, place = guarded
    async with run.opening:
        if place not in run.outboxes:
            event = current_event.get()
            run.outboxes[place] = await _watch().open(bot, event, place, tools_visible=False)
    message = outgoing(data)
    admitted = await run.outboxes[place].admit(message, id(data))
    if admitted is None:
        raise MockApiException({"message_id": 0})
    if admitted is not message:
        data["message"] = admitted


@Bot.on_called_api
async def _record(
    bot: AnyBot, exception: Exception | None, api: str, data: dict[str, Any], result: Any
) -> None:
    if (guarded := _guarded(bot, api, data)) is None:
        return
    run, place = guarded
    await run.outboxes[place].called(id(data), result, failed=exception is not None)
    if run.over:
        await run.close()


@run_postprocessor
async def _finish(matcher: Matcher) -> None:
    if run := _watch().run_of(matcher):
        await run.close()


def _guarded(bot: AnyBot, api: str, data: dict[str, Any]) -> tuple[Run, Place] | None:
    matcher = current_matcher.get(None)
    if matcher is None or own_send.get() or not isinstance(bot, Bot):
        return None
    run = _watch().run_of(matcher)
    place = run and destination(api, data)
    return (run, place) if run and place else None
