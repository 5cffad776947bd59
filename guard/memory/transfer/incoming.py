"""What a reader makes of a file, and what the readers share."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import model_validator

from guard.memory.decay import MAX_WEIGHT
from guard.memory.stored import StoredMemory
from guard.records import Origin, Record

_ORIGINS: dict[str, Origin] = {
    **dict.fromkeys(("assistant", "llm", "bot", "self", "ai"), "assistant"),
    **dict.fromkeys(("system", "auto"), "system"),
    "document": "document",
}


class Incoming(NamedTuple):
    """Memories read from a file, each with its idle days."""

    format: str
    memories: list[StoredMemory]
    warnings: list[str]


class Row(Record):
    """Another program's record, in which a null or a blank stands for a missing value."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        return {
            key: value
            for key, value in data.items()
            if value is not None and not (isinstance(value, str) and not value.strip())
        }


def origin(theirs: str) -> Origin:
    """Our name for another program's source."""
    return _ORIGINS.get(theirs.lower(), "user")


def clamp(value: float, low: float = 1, high: float = MAX_WEIGHT) -> float:
    """A figure brought within a range; by default, that of weights."""
    return min(high, max(low, value))
