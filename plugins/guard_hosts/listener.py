"""For hosts that see every message of a chat and keep no history that says who said what."""

from collections import OrderedDict, deque
from typing import Any

from guard import Chat, Exchange, Guard, Message, Signal

_MOST_CHATS = 512
_MOST_MESSAGES = 200


class Listener:
    """Hands messages to the loop. For a guard without a folder, it keeps the latest in memory.

    Use it from one event loop.
    """

    def __init__(self, bot: Guard) -> None:
        self._keeps = bot.folder is None
        self._recent: OrderedDict[str, deque[Message]] = OrderedDict()

    async def observe(self, chat: Chat, message: Message, *, to_me: bool) -> Signal:
        """Record and score a message that may get no reply."""
        return await chat.aobserve(message.content, **self._heard(chat, message, to_me))

    async def receive(
        self, chat: Chat, message: Message | None, *, to_me: bool, **sources: Any
    ) -> Exchange:
        """Begin to answer a message, observed or not; with `None`, to speak unprompted."""
        heard = self._heard(chat, message, to_me)
        return await chat.areceive(message.content if message else None, **heard | sources)

    def note(self, chat: Chat, message: Message) -> None:
        """Keep a message that the loop has been told of already, such as a reply that went out."""
        if self._keeps:
            self._messages(chat).append(message)

    def _heard(self, chat: Chat, message: Message | None, to_me: bool) -> dict[str, Any]:
        heard: dict[str, Any] = {"to_me": to_me}
        if message is not None:
            heard |= message.model_dump(include={"user", "name", "mentions", "reply_to", "media"})
            heard["message_id"] = message.id
        if self._keeps:
            kept = self._messages(chat)
            heard["history"] = [earlier for earlier in kept if earlier != message]
            if message is not None and len(heard["history"]) == len(kept):
                kept.append(message)
        return heard

    def _messages(self, chat: Chat) -> deque[Message]:
        kept = self._recent.setdefault(chat.key, deque(maxlen=_MOST_MESSAGES))
        self._recent.move_to_end(chat.key)
        if len(self._recent) > _MOST_CHATS:
            self._recent.popitem(last=False)
        return kept
