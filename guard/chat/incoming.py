"""Checks what a host passes in, before anything is written."""

from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, StrictStr

from guard.errors import GuardError
from guard.history import History
from guard.records import Id, Message, Record
from guard.text import encodable


def identifier(given: object, field: str) -> str:
    """The ID of a person, a group or a thread."""
    if type(given) is not int and not (isinstance(given, str) and given):
        raise GuardError("should be a number or a string that is not empty", field=field)
    return encodable(str(given))


def _not_empty(user: str) -> str:
    return identifier(user, "user")


class Incoming(Record):
    """The arguments of `Chat.receive`, but for the memories and promises."""

    text: StrictStr | None = None
    user: Annotated[Id, AfterValidator(_not_empty)] | None = None
    name: str | None = None
    to_me: bool = False
    mentions: tuple[Id, ...] = ()
    reply_to: Id | None = None
    message_id: Id | None = None
    at: datetime | None = None
    media: bool = False
    system: StrictStr | None = None
    history: History | None = None
    since: tuple[Message, ...] = ()
    """What has followed the message in this turn: tool calls and their results."""

    def message(self, at: datetime) -> Message | None:
        """What was said; `None` when the bot speaks unprompted."""
        if self.text is None:
            return None
        return Message(
            role="user",
            content=encodable(self.text),
            user=self.user,
            name=self.name and encodable(self.name),
            at=at,
            id=self.message_id or None,
            reply_to=self.reply_to,
            mentions=self.mentions,
            media=self.media,
        )

    @property
    def mid_turn(self) -> bool:
        """Whether the model has already begun to answer."""
        return any(message.role != "system" for message in self.since)

    @property
    def may_be_resent(self) -> bool:
        """Whether the host's history, if there is one, shows the words as said only once."""
        if self.history is None or self.message_id is not None:
            return False
        before = next((m for m in reversed(self.history) if m.role == "user"), None)
        return before is None or before.content != self.text

    def instructions(self) -> str:
        """The system prompt, with any system messages of the host's history."""
        messages = (*(self.history or ()), *self.since)
        parts = [self.system, *(m.content for m in messages if m.role == "system")]
        return "\n".join(filter(None, parts))


class Request(Record):
    """The argument of `Chat.resume`."""

    messages: History

    def split(self) -> dict[str, object]:
        """The last message from a person, what came before it and what has followed."""
        roles = [message.role for message in self.messages]
        if "user" not in roles:
            return {"history": self.messages}
        last = len(roles) - 1 - roles[::-1].index("user")
        asked = self.messages[last]
        return {
            **asked.model_dump(include={"user", "name", "mentions", "reply_to", "at", "media"}),
            "text": asked.content,
            "message_id": asked.id,
            "history": History(self.messages[:last]),
            "since": self.messages[last + 1 :],
        }
