"""One model call on its way through the loop. An adapter only translates to and from this."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

from guard import Attempt, Draft, Exchange, Guard, Message, Outcome, without_reasoning
from guard_hosts.speaker import Speaker, chat_of

log = logging.getLogger("guard")


def begin(
    bot: Guard,
    speaker: Speaker,
    messages: Sequence[Any],
    *,
    system: str | None = None,
    whole: bool = True,
    tools_visible: bool = True,
) -> Exchange:
    """The exchange for a model call. It may touch the disk.

    Unless the messages are the ``whole`` conversation, they follow on from the stored one.
    """
    chat = chat_of(bot, speaker)
    known: dict[str, Any] = {
        "user": speaker.user,
        "name": speaker.name,
        "memories": speaker.memories,
        "promises": speaker.promises,
        "system": system,
        "tools_visible": tools_visible,
    }
    if whole:
        return chat.resume(messages, **known)
    asked = [message.content for message in messages if message.role == "user"]
    exchange = chat.receive("\n".join(asked) if asked else None, to_me=True, **known)
    for message in messages:
        if message.role == "tool":
            exchange.add(message)
    return exchange


def said(text: str, tool_calls: Sequence[Any] = ()) -> Message:
    """An earlier reply as the loop recorded it, which is without its reasoning."""
    return Message(role="assistant", content=without_reasoning(text), tool_calls=tuple(tool_calls))


def settle(exchange: Exchange, ask: Callable[[str], Draft]) -> Outcome:
    """Run the loop. ``ask`` calls the model, with these words added to its instructions."""
    outcome = exchange.reply(lambda attempt: ask(instructions(exchange, attempt)), record=False)
    exchange.sent(_leaving(outcome := _concluded(outcome)))
    return outcome


async def asettle(exchange: Exchange, ask: Callable[[str], Awaitable[Draft]]) -> Outcome:
    """`settle`, for an event loop."""

    async def generate(attempt: Attempt) -> Draft:
        return await ask(instructions(exchange, attempt))

    outcome = await exchange.areply(generate, record=False)
    await exchange.asent(_leaving(outcome := _concluded(outcome)))
    return outcome


def witness(exchange: Exchange, draft: Draft) -> None:
    """Judge and record a stream that has flowed, in shadow mode. It may touch the disk."""
    settle(exchange, lambda _: draft)


def instructions(exchange: Exchange, attempt: Attempt) -> str:
    """What the model is told besides the host's own prompt."""
    return joined(exchange.briefing, attempt.constraint)


def joined(*paragraphs: str | None) -> str:
    """Those that are not empty, as one text."""
    return "\n\n".join(filter(None, paragraphs))


def last_raw(outcome: Outcome) -> Any:
    """The host's own object for the last draft."""
    return outcome.draft and outcome.draft.raw


def summary(outcome: Outcome) -> str | None:
    """A line for the log, without anybody's words; `None` if the first draft passed."""
    if outcome.action == "passed" and outcome.attempts == 1:
        return None
    rules = dict.fromkeys(f.rule_id for f in outcome.verdict.findings if f.level == "block")
    return " ".join([f"draft {outcome.attempts}: {outcome.action}", *rules])


def _concluded(outcome: Outcome) -> Outcome:
    if outcome.action == "fallback" and outcome.draft and outcome.draft.tool_calls:
        # The turn goes on after the tools, so it is too early for the fallback line.
        outcome = replace(outcome, action="dropped", text=None)
    if line := summary(outcome):
        log.info(line)
    return outcome


def _leaving(outcome: Outcome) -> Draft | str | None:
    return outcome.draft if outcome.goes_out else outcome.text
