"""SillyTavern chats: a header line, then one message a line."""

from collections.abc import Iterator

from pydantic import AliasPath, Field

from guard.audit.readers.common import each_object, has_keys
from guard.errors import validated
from guard.files import JsonRecord
from guard.records import Message, Record, Role
from guard.transcript import Broken, Conversation, Entry, Reader, Source


class _Line(Record):
    name: str | None = None
    is_user: bool = False
    is_system: bool | None = None
    mes: str
    send_date: float | str | None = None
    kind: str | None = Field(None, validation_alias=AliasPath("extra", "type"))
    image: object = Field(None, validation_alias=AliasPath("extra", "image"))
    media: object = Field(None, validation_alias=AliasPath("extra", "media"))


def _read(source: Source) -> Iterator[Entry | Broken]:
    chat = Conversation(source.name)
    rows = (record.value for record in source.records() if isinstance(record.value, dict))
    one_is_chosen = any(source.is_bot(str(row.get("name"))) for row in rows)

    def role(line: _Line) -> Role:
        if line.kind == "narrator":
            return "system"
        is_other_character = one_is_chosen and not source.is_bot(line.name)
        return "user" if line.is_user or is_other_character else "assistant"

    def message(record: JsonRecord) -> Iterator[Entry]:
        if "mes" not in record.value and record.value.keys() & {"chat_metadata", "user_name"}:
            return
        line = validated(_Line, record.value)
        if line.is_system and line.kind:  # A note that the model was never shown.
            return
        said = Message(
            role=role(line),
            content=line.mes,
            user=line.name,
            name=line.name,
            at=source.time(line.send_date),
            media=bool(line.image or line.media),
        )
        if line.is_system:  # A turn that was hidden later still backs what was said of it.
            said = said.model_copy(update={"role": "user" if line.is_user else "system"})
        yield Entry(chat, record.line, said)

    return each_object(source.records(), message)


def _recognises(source: Source) -> bool:
    return has_keys(source, "mes", "is_user") or has_keys(source, "chat_metadata")


READER = Reader("sillytavern", _recognises, _read)
