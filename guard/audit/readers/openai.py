"""Chat-completions logs: a conversation, a request or a single message on each line."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from guard.audit.readers.common import each_object, first_of, has_keys, lower_keys
from guard.audit.readers.turns import Heading, read_turn, time_of
from guard.errors import GuardError, validated
from guard.files import JsonRecord
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_CHAT_KEYS = ("conversation_id", "session_id", "chat_id", "thread_id", "conversation")
_MOST_OPEN = 20_000


class _Log:
    """A file's records. One that repeats an earlier one and adds to it continues that chat."""

    def __init__(self, source: Source) -> None:
        self._source, self._count = source, 0
        self._open: dict[int, Conversation] = {}
        self._loose: Conversation | None = None

    def read(self, record: JsonRecord) -> list[Entry]:
        row = lower_keys(record.value)
        if "role" in row:
            return [self._single(record, row)]
        if isinstance(request := row.get("request"), dict):
            row = request | row
        if not isinstance(messages := row.get("messages"), list):
            raise GuardError("should be a list of messages", field="messages")
        answer = _answer(row)
        if answer and "id" in row:
            del row["id"]  # It names the request.
        heading = validated(Heading, row)
        chat = self._new(record.line, heading)
        entries = [
            read_turn(self._source, chat, record.line, message, heading, f"messages[{number}]")
            for number, message in enumerate([*messages, *answer])
        ]
        return self._continued(_dated(entries, time_of(self._source, row)), heading.id)

    def _new(self, line: int, heading: Heading) -> Conversation:
        self._count += 1
        name = heading.id or f"#{self._count}"
        return Conversation(name, heading.title, heading.group, line, tools_visible=True)

    def _single(self, record: JsonRecord, row: dict[str, Any]) -> Entry:
        named = {"id": first_of(row, *_CHAT_KEYS), "group": first_of(row, "group", "group_id")}
        heading = validated(Heading, named)
        if key := heading.id or heading.group:
            chat = Conversation(
                key, None, heading.group, record.line, interleaved=True, tools_visible=True
            )
        else:
            if self._loose is None or record.position == 0:  # Each array is a conversation.
                self._loose = self._new(record.line, heading)
            chat = self._loose
        return read_turn(self._source, chat, record.line, row, heading)

    def _continued(self, entries: list[Entry], named: str | None) -> list[Entry]:
        if not entries:
            return entries
        chat, seen, digest = entries[0].conversation, 0, hash(named)
        for position, entry in enumerate(entries):
            if digest in self._open:
                chat, seen = self._open.pop(digest), position
            message = entry.message
            digest = hash((digest, message.role, message.user, message.content))
        self._open[digest] = chat
        if len(self._open) > _MOST_OPEN:
            del self._open[next(iter(self._open))]
        if not seen:
            return entries
        return [replace(e, conversation=chat, seen=n < seen) for n, e in enumerate(entries)]


def _answer(row: dict[str, Any]) -> list[Any]:
    """The reply of a log that keeps the response beside the request."""
    match row.get("response", row):
        case {"choices": [{"message": message}, *_]} | ({"role": _} as message):
            return [message]
        case str(content):
            return [{"role": "assistant", "content": content}]
    return []


def _dated(entries: list[Entry], at: Any) -> list[Entry]:
    """A record's own time stands for those of its messages that have none."""
    if at is None:
        return entries
    return [
        e if e.message.at else replace(e, message=e.message.model_copy(update={"at": at}))
        for e in entries
    ]


def _read(source: Source) -> Iterator[Entry | Broken]:
    return each_object(source.records(), _Log(source).read)


READER = Reader("openai", lambda source: has_keys(source, "messages|role"), _read)
