"""ShareGPT: ``conversations`` of ``from`` and ``value``, as an array or as lines."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from guard.audit.readers.common import each_object, first_of, has_keys, lower_keys
from guard.audit.readers.turns import Heading, read_turn
from guard.errors import GuardError, validated
from guard.files import JsonRecord
from guard.transcript import Broken, Conversation, Entry, Reader, Source


def _read(source: Source) -> Iterator[Entry | Broken]:
    numbers = count(1)

    def conversation(record: JsonRecord) -> Iterator[Entry]:
        row = lower_keys(record.value)
        heading = validated(Heading, row)
        if not isinstance(turns := row.get("conversations"), list):
            raise GuardError("should be a list of turns", field="conversations")
        name = heading.id or f"#{next(numbers)}"
        chat = Conversation(name, heading.title, heading.group, record.line, tools_visible=True)
        if row.get("system"):
            prompt = {"role": "system", "content": row["system"]}
            yield read_turn(source, chat, record.line, prompt, heading, "system")
        for number, turn in enumerate(turns):
            within = f"conversations[{number}]"
            yield read_turn(source, chat, record.line, _as_message(turn), heading, within)

    return each_object(source.records(), conversation)


def _as_message(turn: Any) -> Any:
    if not isinstance(turn, dict):
        return turn
    turn = lower_keys(turn)
    role, content = first_of(turn, "from", "role"), first_of(turn, "value", "content")
    if str(role).lower() in ("function_call", "tool_call"):
        return {"role": "assistant", "tool_calls": [{"arguments": content}]}
    if content is None:
        raise GuardError('a turn has no "value"')
    return turn | {"role": role, "content": content}


READER = Reader("sharegpt", lambda source: has_keys(source, "conversations", "from|role"), _read)
