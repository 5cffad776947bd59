"""A group or a private conversation: the ways in which a message comes in."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, TypedDict, Unpack

from guard.activity import ChatKey
from guard.chat.exchange import Exchange
from guard.chat.incoming import Incoming, Request
from guard.chat.parts import Parts
from guard.chat.scene import Scene
from guard.chat.twins import twin
from guard.errors import GuardError, unknown, validated
from guard.pipeline import Memories, Messages, Promises
from guard.turn import Signal, Turn


class Envelope(TypedDict, total=False):
    """What a platform tells about a message, besides its text."""

    user: str | int | None
    """The speaker's ID. A private chat knows it already."""
    name: str | None
    to_me: bool
    """The platform says that it is for the bot."""
    mentions: Sequence[str | int]
    reply_to: str | int | None
    message_id: str | int | None
    """A message whose ID is on record is not recorded again."""
    at: datetime | str | None
    media: bool


class Chat:
    """A light handle on one conversation. Make one whenever it is needed."""

    def __init__(self, parts: Parts, key: ChatKey) -> None:
        self._parts, self._key = parts, key
        self.key = str(key)
        """Its name in the ledger and beside verdicts, such as ``group:qq:42`` or ``user:u1``."""
        self.settings = parts.verifier.settings.for_chat(user=key.user, group=key.group)

    def receive(
        self,
        text: str | None,
        *,
        system: str | None = None,
        history: Messages | None = None,
        memories: Memories | None = None,
        promises: Promises | None = None,
        tools_visible: bool = True,
        **envelope: Unpack[Envelope],
    ) -> Exchange:
        """Take in a message that may be answered.

        Args:
            text: What was said; `None` when the bot is to speak unprompted.
            system: The system prompt, as a source for the checks.
            history: The host's own messages before this one.
            memories: The host's own memories, beside any that the store recalls.
            promises: Likewise.
            tools_visible: False if the bot may call tools that the guard is not told of.
            envelope: ``user``, ``name``, ``to_me``, ``mentions``, ``reply_to``, ``message_id``,
                ``at`` and ``media``.
        """
        given = {"text": text, "system": system, "history": history, **_known(envelope)}
        return self._open(given, memories=memories, promises=promises, tools_visible=tools_visible)

    def resume(
        self,
        messages: Messages,
        *,
        system: str | None = None,
        memories: Memories | None = None,
        promises: Promises | None = None,
        tools_visible: bool = True,
        **envelope: Unpack[Envelope],
    ) -> Exchange:
        """`receive` for a model call's whole list of messages, taken as addressed to the bot.

        Call it for each model call of a turn. The last message from a person is the one answered;
        it, and the tool calls and results after it, are each recorded once.
        """
        found = validated(Request, {"messages": messages}).split()
        if self._key.group is None:
            found.pop("user", None)
        given = {**found, "to_me": True, "system": system, **_known(envelope)}
        return self._open(given, memories=memories, promises=promises, tools_visible=tools_visible)

    def observe(
        self, text: str, *, history: Messages | None = None, **envelope: Unpack[Envelope]
    ) -> Signal:
        """Record and score a message without recalling anything, as most in a group need no more.

        To answer it after all, `receive` it with the same ``message_id``.
        """
        return self._scene({"text": text, "history": history, **_known(envelope)}).signal

    def flush(self) -> bool:
        """Learn from this chat's last messages now. False if the model failed; nothing is lost."""
        folder = self._parts.folder
        return folder is None or folder.flush([self._key])

    areceive = twin(receive)
    aresume = twin(resume)
    aobserve = twin(observe)
    aflush = twin(flush)

    def _open(self, given: dict[str, Any], **sources: object) -> Exchange:
        supplied = validated(Turn, {"reply": "", **sources})
        scene = self._scene(given)
        scene.gather(supplied)
        return Exchange(scene)

    def _scene(self, given: dict[str, Any]) -> Scene:
        incoming = validated(Incoming, {"user": self._key.user, **given})
        if self._key.group is None and incoming.user != self._key.user:
            raise GuardError("this is a private chat with someone else", field="user")
        return Scene(self._parts, self._key, self.settings, incoming)


def _known(envelope: Envelope) -> dict[str, object]:
    for name in envelope.keys() - Envelope.__annotations__.keys():
        raise GuardError(unknown("argument", name, Envelope.__annotations__))
    return {name: value for name, value in envelope.items() if value is not None}
