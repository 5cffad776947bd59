"""OneBot v11 event logs, with messages as segment arrays or as CQ strings."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from guard.audit.readers.common import each_object, has_keys, spoken
from guard.errors import validated
from guard.files import JsonRecord
from guard.records import Id, Record
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_CODE = re.compile(r"\[CQ:([^\[\]]*)\]")
_ESCAPES = {"&#91;": "[", "&#93;": "]", "&#44;": ",", "&amp;": "&"}
_ESCAPE = re.compile("|".join(_ESCAPES))


class _Segment(Record):
    type: str
    data: dict[str, Any] | None = None


class _Event(Record):
    self_id: Id
    user_id: Id
    group_id: Id | None = None
    target_id: Id | None = None
    message_id: Id | None = None
    time: float | str | None = None
    message: str | list[_Segment] = Field(validation_alias=AliasChoices("message", "raw_message"))
    card: str | None = Field(None, validation_alias=AliasPath("sender", "card"))
    nickname: str | None = Field(None, validation_alias=AliasPath("sender", "nickname"))


def _read(source: Source) -> Iterator[Entry | Broken]:
    return each_object(source.records(), partial(_message, source))


def _message(source: Source, record: JsonRecord) -> Iterator[Entry]:
    if record.value.get("post_type") in ("meta_event", "notice", "request"):
        return
    event = validated(_Event, record.value)
    segments = list(_segments(event.message)) if isinstance(event.message, str) else event.message

    def values(kind: str, key: str) -> list[str]:
        return [str((s.data or {}).get(key, "")) for s in segments if s.type == kind]

    own = event.user_id == event.self_id or record.value.get("post_type") == "message_sent"
    message = spoken(
        source,
        event.nickname,
        bot=own,
        content="".join(values("text", "text")).strip(),
        user=event.self_id if own else event.user_id,
        name=event.card or event.nickname,
        at=source.time(event.time),
        id=event.message_id,
        reply_to=next(iter(values("reply", "id")), None),
        mentions=values("at", "qq"),
        media=any(segment.type not in ("text", "at", "reply") for segment in segments),
    )
    group = event.group_id if record.value.get("message_type") != "private" else None
    peer = (own and event.target_id) or event.user_id
    name = f"group:{group}" if group else f"private:{peer}"
    chat = Conversation(name, group=group, interleaved=True, bubbles=True)
    yield Entry(chat, record.line, message)


def _segments(message: str) -> Iterator[_Segment]:
    """Codes are split off before anything is unescaped, so that text cannot pose as one."""
    for number, piece in enumerate(_CODE.split(message)):
        if number % 2:
            kind, *pairs = piece.split(",")
            yield _Segment(type=kind, data=dict(pair.partition("=")[::2] for pair in pairs))
        else:
            text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], piece)
            yield _Segment(type="text", data={"text": text})


READER = Reader("onebot", lambda source: has_keys(source, "post_type", "self_id"), _read)
