"""What a reply is checked against: messages, memories and promises, as hosts really pass them."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Role = Literal["system", "user", "assistant", "tool"]
Kind = Literal["address", "person", "fact", "preference", "promise", "event", "meme"]
Origin = Literal["user", "assistant", "document", "system"]
Party = Literal["assistant", "user", "both"]
Status = Literal["open", "done", "cancelled"]

_ROLE_ALIASES = {"developer": "system", "function": "tool"}
_TEXT_PARTS = {"text", "input_text", "output_text", "refusal"}
_SILENT_PARTS = {"thinking", "reasoning", "redacted_thinking"}


def _digits_as_text(value: object) -> object:
    return str(value) if type(value) is int else value


Id = Annotated[str, BeforeValidator(_digits_as_text)]
"""Any string. Chat platforms number their users, so an integer is taken as its digits."""


class Record(BaseModel):
    """Frozen data. Fields that a host adds for its own use are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class ToolCall(Record):
    """A call that the assistant made, flat or in the chat-completions nesting."""

    id: str | None = None
    name: str = ""
    arguments: str = ""

    @model_validator(mode="before")
    @classmethod
    def _flatten(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        nested = data.get("function") or data.get("custom")
        call = {**data, **nested} if isinstance(nested, Mapping) else data
        arguments = call.get("arguments") or call.get("input") or ""
        if not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False, default=str)
        return {**call, "arguments": arguments}


class Message(Record):
    """One turn of a conversation. Chat-completions messages are taken as they are."""

    role: Role
    content: str = ""
    user: Id | None = None
    """The speaker's ID. A `name` is only what they are called."""
    name: str | None = None
    at: datetime | None = None
    id: Id | None = None
    reply_to: Id | None = None
    """The ID of the message that this one answers."""
    mentions: tuple[Id, ...] = ()
    media: bool = False
    """It carries a picture, a sticker, a sound or a file."""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_wire(cls, data: Any) -> Any:
        if type(data) is dict and len(data) == 2 and type(data.get("content")) is str:
            if data.get("role") in ("user", "assistant"):
                return data  # Nearly every message; this runs for each one, every turn.
        elif isinstance(data, BaseModel) and not isinstance(data, Message):
            data = data.model_dump()
        if not isinstance(data, Mapping):
            return data
        fields = {key: value for key, value in data.items() if value is not None}
        if isinstance(role := fields.get("role"), str):
            fields["role"] = _ROLE_ALIASES.get(role.lower(), role.lower())
        if "content" not in fields and "refusal" in fields:
            fields["content"] = fields["refusal"]
        if "function_call" in fields:
            fields.setdefault("tool_calls", [fields["function_call"]])
        if "audio" in fields:
            fields["media"] = True
        if isinstance(parts := fields.get("content"), list | tuple):
            fields["content"], has_media = _join_parts(parts)
            fields["media"] = has_media or fields.get("media", False)
        return fields


def _join_parts(parts: list[Any] | tuple[Any, ...]) -> tuple[str, bool]:
    """The text of a list of content parts, and whether any part is media."""
    texts, has_media = [], False
    for number, given in enumerate(parts):
        part = {"text": given} if isinstance(given, str) else given
        if not isinstance(part, Mapping):
            raise ValueError(f"content[{number}] should be a string or a content part")
        kind = str(part.get("type", "text"))
        if kind in _TEXT_PARTS:
            text = part.get("text", part.get("refusal"))
            if not isinstance(text, str):
                raise ValueError(f"content[{number}].text should be a string")
            texts.append(text)
        elif kind not in _SILENT_PARTS:
            has_media = True
    return "\n".join(texts), has_media


class _Statement(Record):
    """A record for which a plain string may stand."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, data: Any) -> Any:
        return {"text": data} if isinstance(data, str) else data


class Memory(_Statement):
    """Something remembered. Rows from mem0 are taken as they are."""

    id: Id | None = None
    text: str = Field(validation_alias=AliasChoices("text", "memory"))
    kind: Kind = "fact"
    user: Id | None = Field(None, validation_alias=AliasChoices("user", "user_id"))
    """Whom it is about. With neither this nor `name`: the person who is being answered."""
    name: str | None = None
    group: Id | None = None
    """The group in which it was learned."""
    private: bool = False
    """It was learned in private, and a group may not be told."""
    source: Origin = "user"
    superseded_by: Id | None = None
    at: datetime | None = Field(None, validation_alias=AliasChoices("at", "created_at"))


class Promise(_Statement):
    """A commitment between the assistant and a person."""

    id: Id | None = None
    text: str
    by: Party | None = None
    """Who made it; `None` where that is not known."""
    status: Status = "open"
    user: Id | None = None
    """Whom it is with."""
    name: str | None = None
    group: Id | None = None
    private: bool = False
    due: datetime | str | None = Field(None, union_mode="left_to_right")
    """A time, or the words that were used for it, such as "Friday"."""
    at: datetime | None = None


def unwrapped(records: Any) -> Any:
    """The rows in mem0's ``{"results": [...]}``; anything else as it is."""
    return records["results"] if isinstance(records, Mapping) and "results" in records else records
