"""The chat loop, for a bot in another language: receive, verify, sent, flush."""

from datetime import datetime
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, StrictStr

from guard.chat import Attempt, Chat, Draft, Guard
from guard.errors import GuardError
from guard.records import Id, Memory, Message, Promise
from guard.turn import Signal
from guard.verdict import Verdict
from guard.web.api.shared import Body, Bot, Memories, Whom
from guard.web.responses import as_json

router = APIRouter(prefix="/v1/chat", tags=["chat"])


class Where(Whom):
    """A group's chat, or else the private chat with ``user``."""

    thread: Id | None = None

    def chat(self, bot: Guard) -> Chat:
        if self.group is not None:
            return bot.group_chat(self.group)
        if self.user is None:
            raise GuardError("give the user, or the group", field="user")
        return bot.private_chat(self.user, self.thread)


class Incoming(Where):
    """A message, as ``Chat.receive`` takes it. Without ``text`` the bot speaks first."""

    text: StrictStr | None
    name: str | None = None
    to_me: bool = False
    mentions: list[Id] = []
    reply_to: Id | None = None
    message_id: Id | None = None
    at: datetime | None = None
    media: bool = False
    system: str | None = None
    history: list[Message] | None = None
    memories: Memories = None
    promises: list[Promise] | None = None


class Received(BaseModel):
    """Whether to speak, and what to tell the model."""

    exchange: str
    signal: Signal
    prompt: str
    briefing: str
    memories: list[Memory]
    promises: list[Promise]


class Drafted(Body):
    """A draft, with any tool calls and results that led to it."""

    exchange: str
    reply: StrictStr
    usage: dict[str, Any] | None = None
    model: str | None = None
    media: bool = False
    tools: list[Message] = []
    retry: bool = True
    """False if no further draft can be had."""


class Decision(BaseModel):
    """On ``retry``, draft again under the constraint. Otherwise send ``text``, if there is one."""

    action: Literal["retry", "passed", "sent_anyway", "fallback", "dropped"]
    text: str | None
    verdict: Verdict | None


class Sent(Body):
    """What really went out; no ``text`` if nothing did."""

    exchange: str
    text: StrictStr | None = None
    message_id: Id | None = None


@router.post("/receive", response_model=Received)
def receive(body: Incoming, bot: Bot) -> Response:
    """Record a message, and begin an exchange. It is kept for a quarter of an hour."""
    given = {name: value for name, value in body if name not in ("group", "thread")}
    exchange = body.chat(bot).receive(**given)
    bot.exchanges.keep(exchange)
    return as_json(
        Received(
            exchange=exchange.id,
            signal=exchange.signal,
            prompt=exchange.prompt,
            briefing=exchange.briefing,
            memories=list(exchange.memories or ()),
            promises=list(exchange.promises or ()),
        )
    )


@router.post("/verify", response_model=Decision)
def verify_draft(body: Drafted, bot: Bot) -> Response:
    """Judge a draft, book its tokens, and say what to do next."""
    exchange = bot.exchanges.get(body.exchange)
    for message in body.tools:
        exchange.add(message)
    draft = Draft(body.reply, body.usage, body.model, media=body.media)
    step = exchange.submit(draft, retry=body.retry, record=False)
    if isinstance(step, Attempt):
        return as_json(Decision(action="retry", text=None, verdict=step.verdict))
    return as_json(Decision(action=step.action, text=step.text, verdict=step.verdict))


@router.post("/sent", status_code=204)
def sent(body: Sent, bot: Bot) -> None:
    """Enter the reply in the history."""
    bot.exchanges.get(body.exchange).sent(body.text, message_id=body.message_id)


@router.post("/flush")
def flush(body: Where, bot: Bot) -> dict[str, bool]:
    """Learn from a chat's last messages now; from every chat's, if none is named."""
    everywhere = body.user is None and body.group is None
    return {"ok": bot.flush() if everywhere else body.chat(bot).flush()}
