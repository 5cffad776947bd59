"""Reads chat-completions messages, with what a log may say that the bot knew at each."""

from typing import Any

from pydantic import AliasChoices, Field, field_validator

from guard.audit.readers.common import first_of, lower_keys, role_of
from guard.errors import GuardError, validated
from guard.records import Id, Memory, Message, Promise, Record
from guard.transcript import Conversation, Entry, Source

_TIME_KEYS = ("at", "timestamp", "time", "created_at", "created", "create_time", "date")
_KNOWN_KEYS = frozenset({"memories", "recalled_ids", "promises"})


class Known(Record):
    """What the bot knew, for one turn or for a whole conversation."""

    memories: tuple[Memory, ...] | None = None
    recalled_ids: tuple[Id, ...] | None = None
    promises: tuple[Promise, ...] | None = None

    @field_validator("memories", mode="before")
    @classmethod
    def _out_of_envelope(cls, given: Any) -> Any:
        return given.get("results", given) if isinstance(given, dict) else given  # mem0


class Heading(Known):
    """What a record says about its conversation as a whole."""

    id: Id | None = Field(
        None, validation_alias=AliasChoices("conversation_id", "session_id", "chat_id", "id")
    )
    title: str | None = None
    user: Id | None = Field(None, validation_alias=AliasChoices("user", "user_id"))
    group: Id | None = Field(None, validation_alias=AliasChoices("group", "group_id"))


def time_of(source: Source, row: dict[str, Any]) -> Any:
    """The time of a message or of a record, under any of its usual names."""
    return source.time(first_of(row, *_TIME_KEYS))


def read_turn(
    source: Source, chat: Conversation, line: int, given: Any, heading: Heading, within: str = ""
) -> Entry:
    """One message. What it does not say itself is taken from the heading."""
    if not isinstance(given, dict):
        raise GuardError(f"should be an object, not {type(given).__name__}", field=within)
    row = lower_keys(given)
    row["role"] = role_of(row.get("role"))
    if len(row) > 2:
        row["at"] = time_of(source, row)
    if row["role"] == "user" and (user := first_of(row, "user", "user_id") or heading.user):
        row["user"] = user
    message = validated(Message, row, within=within)
    if message.role != "assistant":
        return Entry(chat, line, message)
    known: Known = heading
    if not _KNOWN_KEYS.isdisjoint(row):
        known = validated(Known, dict(heading) | row, within=within)
    return Entry(chat, line, message, known.memories, known.recalled_ids, known.promises)
