"""Reads AstrBot's events, requests and responses."""

from collections.abc import Iterable, Mapping
from typing import Any

from astrbot.api.event import AstrMessageEvent
from astrbot.api.message_components import At, File, Image, Record, Reply, Video
from astrbot.api.provider import LLMResponse, ProviderRequest

from guard import Chat, Draft, Guard, Message, Usage, without_reasoning
from guard_hosts.calls import joined


def chat_of(bot: Guard, event: AstrMessageEvent, conversation: str | None = None) -> Chat:
    """The event's chat. In private, each of AstrBot's conversations is a thread."""
    if group := event.get_group_id():
        return bot.group_chat(_id(event, group))
    return bot.private_chat(_id(event, event.get_sender_id()), conversation)


def heard(event: AstrMessageEvent) -> Message:
    """The event's message, with its speaker."""
    parts, unaddressed = event.get_messages(), ("all", str(event.get_self_id()))
    mentioned = (str(part.qq) for part in parts if isinstance(part, At))
    return Message(
        role="user",
        content=event.message_str or "",
        user=_id(event, event.get_sender_id()),
        name=event.get_sender_name() or None,
        id=getattr(event.message_obj, "message_id", None) or None,
        reply_to=next((str(part.id) for part in parts if isinstance(part, Reply)), None),
        mentions=tuple(_id(event, who) for who in mentioned if who not in unaddressed),
        media=_has_media(parts),
    )


def told(event: AstrMessageEvent, request: ProviderRequest) -> str:
    """The persona, and all that AstrBot and other plugins have added to the message."""
    around = (request.prompt or "").replace(event.message_str or "", "").strip()
    return joined(request.system_prompt, around, *_texts(request.extra_user_content_parts))


def as_messages(saved: Iterable[Any]) -> list[Message]:
    """AstrBot's messages, as objects or dicts, without its checkpoints and reminders."""
    messages = []
    for fields in map(_fields, saved):
        if (role := fields["role"]) in ("system", "user", "assistant", "tool"):
            texts = _texts(fields.get("content"))
            messages.append(
                Message(
                    role=role,
                    content="\n".join(t for t in texts if not t.startswith("<system_reminder>")),
                    tool_calls=tuple(fields.get("tool_calls") or ()),
                    tool_call_id=fields.get("tool_call_id"),
                )
            )
    return messages


def as_draft(response: LLMResponse, model: str | None) -> Draft:
    """A model's answer."""
    used = response.usage
    usage = used and Usage(input=used.input, cached=used.input_cached, output=used.output)
    parts = response.result_chain.chain if response.result_chain else ()
    return Draft(
        without_reasoning(response.completion_text or ""),
        usage=usage,
        model=getattr(response.raw_completion, "model", None) or model,
        raw=response,
        media=_has_media(parts),
    )


def _texts(content: str | Iterable[Any] | None) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in map(_fields, content or ()) if part.get("type") == "text"]


def _fields(record: Any) -> Mapping[str, Any]:
    return record if isinstance(record, Mapping) else dict(record.model_dump())


def _id(event: AstrMessageEvent, number: object) -> str:
    return f"{event.get_platform_id()}:{number}"


def _has_media(parts: Iterable[object]) -> bool:
    return any(isinstance(part, Image | Record | Video | File) for part in parts)
