"""Reads OneBot v11's events and API calls."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from nonebot.adapters.onebot.v11 import Message, MessageEvent, MessageSegment

import guard

_TRAPPINGS = {"text", "at", "reply"}


class Place(NamedTuple):
    """A group, or a private chat."""

    kind: Literal["group", "private"]
    number: int

    def chat(self, bot: guard.Guard) -> guard.Chat:
        """The guard's chat for it."""
        return (bot.group_chat if self.kind == "group" else bot.private_chat)(_qq(self.number))

    def address(self) -> dict[str, Any]:
        """The arguments that make ``send_msg`` send there."""
        field = "group_id" if self.kind == "group" else "user_id"
        return {"message_type": self.kind, field: self.number}


def place_of(fields: Mapping[str, Any]) -> Place | None:
    """Where an event happened, or where a call sends to."""
    if fields.get("group_id") and fields.get("message_type") != "private":
        return Place("group", int(fields["group_id"]))
    return Place("private", int(fields["user_id"])) if fields.get("user_id") else None


def destination(api: str, data: Mapping[str, Any]) -> Place | None:
    """Where a call sends a message; `None` for any other call."""
    if api == "send_private_msg":  # A temporary session names a group as well.
        return place_of({**data, "message_type": "private"})
    return place_of(data) if api in ("send_msg", "send_group_msg") else None


def heard(event: MessageEvent) -> guard.Message:
    """The message as it was written: NoneBot cuts the bot's name out of ``event.message``."""
    others = (number for number in _mentioned(event) if number not in ("all", str(event.self_id)))
    return guard.Message(
        role="user",
        content=event.original_message.extract_plain_text().strip(),
        user=_qq(event.user_id),
        name=event.sender.card or event.sender.nickname,
        id=str(event.message_id),
        reply_to=str(event.reply.message_id) if event.reply else None,
        mentions=tuple(map(_qq, others)),
        media=has_media(event.original_message),
    )


def is_to_me(event: MessageEvent) -> bool:
    """NoneBot's own answer overlooks an @ in the middle of a sentence."""
    return event.to_me or str(event.self_id) in _mentioned(event)


def outgoing(data: Mapping[str, Any]) -> Message:
    """A call's message, in whichever form the plugin gave it."""
    given = data.get("message") or ""
    if isinstance(given, str):
        return Message(MessageSegment.text(given) if data.get("auto_escape") else given)
    segments: list[Any] = [given] if isinstance(given, MessageSegment | dict) else given
    return Message([MessageSegment(**s) if isinstance(s, dict) else s for s in segments])


def as_draft(bubbles: Sequence[Message]) -> guard.Draft:
    """The words of a reply. ``str(message)`` would escape its brackets."""
    texts = (bubble.extract_plain_text().strip() for bubble in bubbles)
    media = any(map(has_media, bubbles))
    return guard.Draft("\n".join(filter(None, texts)), raw=bubbles, media=media)


def has_media(message: Message) -> bool:
    """Whether it shows anything besides words, @s and a quotation."""
    return any(segment.type not in _TRAPPINGS for segment in message)


def reworded(message: Message, text: str | None) -> Message | None:
    """Other words, or none, among the same pictures and @s; `None` if that says nothing."""
    if text is None and not has_media(message):
        return None
    kept = Message(segment for segment in message if not segment.is_text())
    if text is not None:
        first = next((n for n, segment in enumerate(message) if segment.is_text()), len(kept))
        after_at = first > 0 and message[first - 1].type == "at"
        kept.insert(first, MessageSegment.text(f" {text}" if after_at else text))
    return kept


def _mentioned(event: MessageEvent) -> list[str]:
    return [str(segment.data.get("qq")) for segment in event.original_message["at"]]


def _qq(number: object) -> str:
    return f"qq:{number}"
