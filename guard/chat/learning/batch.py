"""The messages that one model call reads."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from guard.activity import StoredMessage
from guard.llm import ChatMessages
from guard.records import Message
from guard.text import encodable

_MOST_MESSAGES = 40
_MOST_CHARACTERS = 24_000


@dataclass(frozen=True)
class Batch:
    """What people and the bot said, without tool traffic."""

    messages: list[Message]
    last_row: int
    full: bool

    @classmethod
    def take(cls, unread: Iterable[StoredMessage]) -> Self:
        """As many of the oldest unread messages as suit one call."""
        messages, last_row, size = [], 0, 0
        for last_row, message, _ in unread:
            if message.role in ("user", "assistant") and message.content.strip():
                messages.append(message)
                size += len(message.content)
                if len(messages) >= _MOST_MESSAGES or size >= _MOST_CHARACTERS:
                    return cls(messages, last_row, full=True)
        return cls(messages, last_row, full=False)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """``p1``, ``p2``… by user ID. A model needs no account number, and names may clash."""
        users = dict.fromkeys(m.user for m in self.messages if m.role == "user" and m.user)
        return {user: f"p{number}" for number, user in enumerate(users, 1)}

    def said_by(self, user: str) -> list[Message]:
        """One person's own messages."""
        return [m for m in self.messages if m.role == "user" and m.user == user]

    def request(self, instructions: str, **notes: Any) -> ChatMessages:
        """A model call in which all that people wrote stays data."""
        payload = {**notes, "messages": [self._line(message) for message in self.messages]}
        return [
            {"role": "system", "content": instructions},
            {"role": "user", "content": encodable(json.dumps(payload, ensure_ascii=False))},
        ]

    def _line(self, message: Message) -> dict[str, str]:
        speaker = "bot" if message.role == "assistant" else self.aliases.get(message.user or "")
        line = {
            "speaker": speaker or "someone",
            "name": message.name,
            "at": message.at and f"{message.at:%Y-%m-%d %H:%M}",
            "text": message.content[:_MOST_CHARACTERS],
        }
        return {key: value for key, value in line.items() if value}
