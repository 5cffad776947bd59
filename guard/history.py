"""A conversation that only grows, so that what was worked out about it can be kept."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar, overload

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

from guard.records import Message


class Index(Protocol):
    """Anything that digests a conversation one message at a time."""

    def add(self, message: Message) -> None:
        """Take in the next message."""


SomeIndex = TypeVar("SomeIndex", bound=Index)


class History(Sequence[Message]):
    """Messages, oldest first.

    Pass the same `History` turn after turn and append to it: checks then read each message once,
    and a turn costs the same however long the conversation has become.
    """

    def __init__(self, messages: Iterable[Message] = ()) -> None:
        self._messages = list(messages)
        self._indexes: dict[object, tuple[Any, int]] = {}
        self._lock = threading.RLock()

    def append(self, message: Message) -> None:
        """Add the newest message."""
        self._messages.append(message)

    def indexed(self, kind: Callable[[], SomeIndex]) -> SomeIndex:
        """This history's one index of that kind, brought up to date."""
        with self._lock:
            index, seen = self._indexes.pop(kind, None) or (kind(), 0)
            unseen = self._messages[seen:]
            for message in unseen:
                index.add(message)
            self._indexes[kind] = index, seen + len(unseen)
            return index

    @overload
    def __getitem__(self, position: int) -> Message: ...
    @overload
    def __getitem__(self, position: slice) -> list[Message]: ...
    def __getitem__(self, position: int | slice) -> Message | list[Message]:
        return self._messages[position]

    def __len__(self) -> int:
        return len(self._messages)

    def __iter__(self) -> Iterator[Message]:
        return iter(self._messages)

    def __reversed__(self) -> Iterator[Message]:
        return reversed(self._messages)

    def __reduce__(self) -> tuple[type["History"], tuple[list[Message]]]:
        return History, (self._messages,)

    @classmethod
    def __get_pydantic_core_schema__(cls, _: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        messages = handler.generate_schema(list[Message])
        return core_schema.no_info_wrap_validator_function(
            lambda given, validate: given if isinstance(given, cls) else cls(validate(given)),
            messages,
            serialization=core_schema.plain_serializer_function_ser_schema(
                list, return_schema=messages
            ),
        )
