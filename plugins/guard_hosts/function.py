"""Guards a plain function that generates a reply: sync or async, at once or as a stream."""

import asyncio
import functools
import inspect
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from guard import Draft, Exchange, Guard, GuardError, Message, Outcome, without_reasoning
from guard_hosts.calls import asettle, begin, last_raw, settle, witness
from guard_hosts.speaker import Speaker, checked, find_speaker

Function = Callable[..., Any]
Begin = Callable[[], Exchange]
Ask = Callable[[str], Any]


def guarded(bot: Guard, *, system: str | None = None) -> Callable[[Function], Function]:
    """Decorate ``generate(message, instructions, ...)``; call it without ``instructions``.

    The message is a string or a chat-completions list. The instructions hold the memories and, for
    a second draft, the constraint. The call takes an optional ``speaker=``, and returns what the
    function returned, the fallback line in the same shape, or `None` for a dropped reply.

    Args:
        bot: The guard.
        system: The function's system prompt, as a source for the checks.
    """
    checked(bot)

    def decorate(generate: Function) -> Function:
        drive = _driver(generate)

        @functools.wraps(generate)
        def reply(message: Any, *args: Any, speaker: Speaker | None = None, **kwargs: Any) -> Any:
            if not isinstance(speaker, Speaker | None):
                kind = type(speaker).__name__
                raise GuardError(f"should be a Speaker, not {kind}", field="speaker")
            start = functools.partial(_begin, bot, find_speaker(speaker), message, system)
            return drive(start, lambda added: generate(message, added, *args, **kwargs))

        @functools.wraps(generate)
        async def areply(*args: Any, **kwargs: Any) -> Any:
            return await reply(*args, **kwargs)

        # Frameworks decide by `iscoroutinefunction` whether to await a handler.
        return areply if drive is _await else reply

    return decorate


def _driver(generate: Function) -> Callable[[Begin, Ask], Any]:
    try:
        inspect.signature(generate).bind_partial("message", "instructions")
    except TypeError:
        raise GuardError("the function should take (message, instructions)") from None
    bodies = (generate, type(generate).__call__)
    if any(map(inspect.isasyncgenfunction, bodies)):
        return _astream
    if any(map(inspect.isgeneratorfunction, bodies)):
        return _stream
    return _await if any(map(inspect.iscoroutinefunction, bodies)) else _call


def _begin(bot: Guard, speaker: Speaker, message: Any, system: str | None) -> Exchange:
    if not isinstance(message, str):
        return begin(bot, speaker, message, system=system)
    alone = [Message(role="user", content=message)]
    return begin(bot, speaker, alone, system=system, whole=False, tools_visible=False)


def _call(start: Begin, ask: Ask) -> Any:
    return _returned(settle(start(), lambda added: _draft(ask(added))))


async def _await(start: Begin, ask: Ask) -> Any:
    async def draft(added: str) -> Draft:
        return _draft(await ask(added))

    return _returned(await asettle(await asyncio.to_thread(start), draft))


def _stream(start: Begin, ask: Ask) -> Iterator[str]:
    exchange = start()
    if not exchange.shadow:
        yield from _replayed(settle(exchange, lambda added: _streamed(list(ask(added)))))
        return
    pieces = []
    for piece in ask(exchange.briefing):
        pieces.append(piece)
        yield piece
    witness(exchange, _streamed(pieces))


async def _astream(start: Begin, ask: Ask) -> AsyncIterator[str]:
    async def draft(added: str) -> Draft:
        return _streamed([piece async for piece in ask(added)])

    exchange = await asyncio.to_thread(start)
    if not exchange.shadow:
        for piece in _replayed(await asettle(exchange, draft)):
            yield piece
        return
    pieces = []
    async for piece in ask(exchange.briefing):
        pieces.append(piece)
        yield piece
    await asyncio.to_thread(witness, exchange, _streamed(pieces))


def _draft(returned: object) -> Draft:
    if isinstance(returned, Draft):
        calls = returned.tool_calls or getattr(returned.raw, "tool_calls", None) or ()
        text = returned.text and without_reasoning(returned.text)
        return replace(returned, text=text, tool_calls=calls, raw=returned)
    if returned is None:
        return Draft(None)
    bubbles: Sequence[Any] = returned if isinstance(returned, list | tuple) else [returned]
    if not all(isinstance(bubble, str) for bubble in bubbles):
        raise GuardError(
            "the function should return a string, a list of strings, a Draft or None, "
            f"not {type(returned).__name__}"
        )
    return Draft(without_reasoning("\n".join(bubbles)), raw=returned)


def _returned(outcome: Outcome) -> Any:
    returned = last_raw(outcome)
    if outcome.goes_out:
        return returned
    if isinstance(returned, Draft) and outcome.draft and (outcome.text or outcome.draft.tool_calls):
        return replace(returned, text=outcome.text, tool_calls=outcome.draft.tool_calls, raw=None)
    return [outcome.text] if outcome.text and isinstance(returned, list | tuple) else outcome.text


def _streamed(pieces: Sequence[str | None]) -> Draft:
    return Draft(without_reasoning("".join(filter(None, pieces))), raw=pieces)


def _replayed(outcome: Outcome) -> list[str]:
    return list(last_raw(outcome) if outcome.goes_out else filter(None, [outcome.text]))
