"""Collects the bubbles of one reply, and records them as one message."""

from guard.chat.judge import Judged
from guard.chat.scene import Scene
from guard.records import Message
from guard.text import Span, encodable


class Outbox:
    """What has gone out of the present reply."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._parts: list[Message] = []
        self._faulty: list[Span] = []

    @property
    def bubbles(self) -> list[str]:
        """The texts so far."""
        return [part.content for part in self._parts if part.content]

    def put(self, judged: Judged, message_id: str | None) -> None:
        """A draft has gone out."""
        self._parts.append(judged.message.model_copy(update={"id": message_id}))
        self._faulty += [finding.span for finding in judged.verdict.findings]

    def put_fallback(self, line: str, message_id: str | None) -> None:
        """The fallback line has gone out. Whatever it says, it commits the bot to nothing."""
        self._parts.append(Message(role="assistant", content=line, id=message_id))
        end = len("\n".join(self.bubbles))
        self._faulty.append((end - len(line), end))

    def close(self) -> str:
        """Record the reply, return its text, and begin a new one."""
        scene, parts = self._scene, self._parts
        reply = Message(
            role="assistant",
            content=encodable("\n".join(self.bubbles)),
            at=scene.now(),
            id=next((part.id for part in parts if part.id), None),
            reply_to=scene.message.id if scene.message else None,
            media=any(part.media for part in parts),
            tool_calls=tuple(call for part in parts for call in part.tool_calls),
        )
        if reply.content or reply.media or reply.tool_calls:
            self._record(reply)
        self._parts, self._faulty = [], []
        return reply.content

    def _record(self, reply: Message) -> None:
        scene = self._scene
        scene.note_sent(reply)
        if scene.keeper is None:
            return
        with scene.faults.contained("recording the reply"):
            scene.keeper.said(reply, at=scene.now(), recalled=scene.memories or ())
        with scene.faults.contained("learning from the reply"):
            name = scene.message.name if scene.message else None
            scene.keeper.account(reply, name=name, recall=scene.recall, faulty=self._faulty)
