"""Telegram Desktop's ``result.json``, of one chat or of a whole account."""

from collections.abc import Iterator
from functools import partial

from pydantic import Field

from guard.audit.readers.common import each_object, has_keys, spoken
from guard.errors import validated
from guard.files import JsonRecord
from guard.records import Id, Record
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_MEDIA = {"photo", "file", "media_type", "poll", "location_information", "contact_information"}


class _Piece(Record):
    text: str = ""


class _Row(Record):
    id: Id | None = None
    name: str | None = Field(None, validation_alias="from")
    from_id: Id | None = None
    text: str | list[str | _Piece]
    date: str | None = None
    date_unixtime: Id | None = None
    reply_to_message_id: Id | None = None


def _read(source: Source) -> Iterator[Entry | Broken]:
    records = source.records(within=("chats", "left_chats", "list", "messages"))
    return each_object(records, partial(_message, source))


def _message(source: Source, record: JsonRecord) -> Iterator[Entry]:
    if record.value.get("type") == "service":
        return
    row = validated(_Row, record.value)
    pieces = [row.text] if isinstance(row.text, str) else row.text
    text = "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)
    forwarded = "forwarded_from" in record.value  # Somebody else's words.
    user = row.from_id and row.from_id.removeprefix("user")
    message = spoken(
        source,
        row.from_id,
        content="" if forwarded else text,
        user=user,
        name=row.name,
        at=source.time(row.date_unixtime or row.date),
        id=row.id,
        reply_to=row.reply_to_message_id,
        media=forwarded or not text or not _MEDIA.isdisjoint(record.value),
    )
    yield Entry(_chat(source, record), record.line, message)


def _chat(source: Source, record: JsonRecord) -> Conversation:
    about = record.parent or {}
    name, title = str(about.get("id", source.name)), about.get("name")
    is_group = str(about.get("type")).endswith(("group", "channel"))
    return Conversation(
        name, str(title) if title else None, name if is_group else None, bubbles=True
    )


def _recognises(source: Source) -> bool:
    is_account = has_keys(source, "about", "personal_information|chats|contacts")
    return is_account or has_keys(source, "messages", "from_id|actor_id", "date")


READER = Reader("telegram", _recognises, _read)
