"""A reply together with all that is known when it is about to be sent."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any, Literal, Protocol, runtime_checkable

from pydantic import ConfigDict, InstanceOf, StrictStr, field_validator, model_validator

from guard.errors import unknown
from guard.history import History
from guard.records import Id, Memory, Message, Promise, Record, unwrapped
from guard.text import Text, analyse

MAX_REPLY_CHARACTERS = 100_000
MAX_RECORDS = 10_000
"""The most memories, promises or recalled IDs in one turn. The history has no limit."""

_PROMPT_REACH = 30  # How many messages back the one being answered may lie in a busy group.

Tier = Literal["called", "about_me", "continuing", "chatter", "other_addressee"]


class Signal(Record):
    """How much a group message asks for the bot."""

    tier: Tier
    score: float
    speak: bool
    reasons: tuple[str, ...] = ()


class Spending(Record):
    """The day's token use, and the daily budget if there is one."""

    used: int = 0
    budget: int | None = None

    @property
    def exhausted(self) -> bool:
        """Whether no more should be spent today."""
        return self.budget is not None and self.used >= self.budget


@runtime_checkable
class Lookup(Protocol):
    """A view into the store, bound to one chat, for what was not recalled this turn."""

    def search(self, query: str) -> Sequence[Memory]:
        """Memories of the people in this turn that match, superseded ones too.

        Those that this chat may not see come with ``private=True``.
        """

    def get(self, memory_id: str) -> Memory | None:
        """The memory with that ID, marked in the same way."""


class Turn(Record):
    """What every check receives. `None` means unknown, and an empty collection means none."""

    model_config = ConfigDict(extra="forbid")

    reply: StrictStr
    memories: tuple[Memory, ...] | None = None
    history: History | None = None
    promises: tuple[Promise, ...] | None = None
    recalled_ids: tuple[Id, ...] | None = None
    user: Id | None = None
    group: Id | None = None
    now: datetime | None = None
    media: bool = False
    """A picture, a sticker or a tool call goes out with the reply."""
    tools_visible: bool = True
    """If the assistant had called a tool, `history` would show it."""
    answering: Message | None = None
    """The message that is being answered, where others may have come in since."""
    under_way: tuple[str, ...] = ()
    """Other replies to this chat that have passed but are not yet in `history`."""
    signal: Signal | None = None
    spending: Spending | None = None
    lookup: InstanceOf[Lookup] | None = None

    @model_validator(mode="before")
    @classmethod
    def _known_fields(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for name in data.keys() - cls.__pydantic_fields__.keys():
                raise ValueError(unknown("field", str(name), cls.__pydantic_fields__))
        return data

    @field_validator("reply")
    @classmethod
    def _reply_within_limit(cls, reply: str) -> str:
        if len(reply) > MAX_REPLY_CHARACTERS:
            raise ValueError(f"{len(reply):,} characters; the limit is {MAX_REPLY_CHARACTERS:,}")
        return reply

    @field_validator("memories", "promises", "recalled_ids", mode="before")
    @classmethod
    def _records_within_limit(cls, records: Any) -> Any:
        records = unwrapped(records)
        if isinstance(records, str | Mapping):
            raise ValueError(f"should be a list, not {type(records).__name__}")
        if isinstance(records, list | tuple) and len(records) > MAX_RECORDS:
            raise ValueError(f"{len(records):,} items; the limit is {MAX_RECORDS:,}")
        return records

    @cached_property
    def text(self) -> Text:
        """The reply, analysed once for all checks."""
        return analyse(self.reply)

    @cached_property
    def asking(self) -> Message | None:
        """`answering`, else the latest message from `user`, else the latest from anyone."""
        if self.answering is not None:
            return self.answering
        recent = islice(reversed(self.history or ()), _PROMPT_REACH)
        latest = None
        for message in recent:
            if message.role == "user":
                if self.user is None or message.user in (self.user, None):
                    return message
                latest = latest or message
        return latest

    @cached_property
    def asked(self) -> Text:
        """The words of `asking`, analysed; empty if there is no such message."""
        return analyse(self.asking.content if self.asking else "")

    @property
    def commissioned(self) -> bool:
        """Whether the user has just asked for fiction, a script or a translation."""
        return self.asked.commissions
