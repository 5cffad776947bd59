"""What the bundled readers share."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from guard.errors import GuardError, validated
from guard.files import JsonRecord
from guard.records import Message
from guard.transcript import Broken, Entry, Source

ROLES = {
    **dict.fromkeys(["user", "human", "用户"], "user"),
    **dict.fromkeys(["assistant", "gpt", "chatgpt", "bot", "ai", "model"], "assistant"),
    **dict.fromkeys(["助手", "机器人"], "assistant"),
    **dict.fromkeys(["system", "developer", "系统"], "system"),
    **dict.fromkeys(["tool", "function", "observation", "function_response"], "tool"),
}
"""The words that logs use for each role."""

_JSON_START = re.compile(r'^\s*(?:\[\s*)*\{\s*"', re.MULTILINE)


def has_keys(source: Source, *keys: str) -> bool:
    """Whether it is JSON with all of these keys near its start. A key may list ``a|b``."""
    return bool(_JSON_START.search(source.head)) and all(
        re.search(rf'(?<!\\)"(?:{key})"\s*:', source.head, re.IGNORECASE) for key in keys
    )


def each_object(
    records: Iterable[JsonRecord], read: Callable[[JsonRecord], Iterable[Entry]]
) -> Iterator[Entry | Broken]:
    """The entries of each JSON object: all of them, or none and the reason."""
    for record in records:
        if record.error is not None:
            yield Broken(record.line, record.error)
        elif not isinstance(record.value, dict):
            yield Broken(record.line, f"should be an object, not {type(record.value).__name__}")
        else:
            yield from attempt(record.line, read, record)


def attempt(line: int, read: Callable[..., Iterable[Entry]], *given: Any) -> list[Entry | Broken]:
    """What ``read`` makes of one record, or why it cannot."""
    try:
        return list(read(*given))
    except GuardError as error:
        return [Broken(line, str(error))]


def spoken(source: Source, *aliases: str | None, bot: bool = False, **fields: Any) -> Message:
    """A message in a chat app: the bot's if the format or ``--bot`` says so, else a person's."""
    bot = bot or source.is_bot(fields.get("user"), fields.get("name"), *aliases)
    return validated(Message, {**fields, "role": "assistant" if bot else "user"})


def role_of(word: object) -> object:
    """The role that a word stands for; an unknown word is left for validation to name."""
    return ROLES.get(word.strip().lower(), word) if isinstance(word, str) else word


def lower_keys(row: dict[str, Any]) -> dict[str, Any]:
    """An object's fields, whatever the letter case of their names."""
    return {key.lower(): value for key, value in row.items()}


def first_of(row: dict[str, Any], *keys: str) -> Any:
    """The value of the first key that has one."""
    return next((row[key] for key in keys if row.get(key) is not None), None)


def by_name_or_role(source: Source, speaker: str, **fields: Any) -> Message:
    """A message in a log whose speakers are names, or words such as "Assistant"."""
    if (role := ROLES.get(speaker.lower())) and not source.is_bot(speaker):
        return validated(Message, {**fields, "role": role})
    return spoken(source, **{"name": speaker, **fields, "user": fields.get("user") or speaker})
