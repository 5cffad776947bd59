"""ChatGPT's ``conversations.json``: each conversation is a tree, of which one branch was kept."""

from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from guard.audit.readers.common import each_object, has_keys
from guard.errors import GuardError, validated
from guard.files import JsonRecord
from guard.records import Message, Record, ToolCall
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_THINKING = ("thoughts", "reasoning_recap")
_REMEMBERED = ("model_set_context", "user_profile", "user_instructions")


class _Message(Record):
    role: str = Field(validation_alias=AliasPath("author", "role"))
    content: dict[str, Any] = {}
    create_time: float | str | None = None
    recipient: str | None = None
    hidden: bool | None = Field(
        None, validation_alias=AliasPath("metadata", "is_visually_hidden_from_conversation")
    )


class _Node(Record):
    parent: str | None = None
    message: _Message | None = None


class _Tree(Record):
    id: str | None = Field(None, validation_alias=AliasChoices("conversation_id", "id"))
    title: str | None = None
    mapping: dict[str, _Node]
    current_node: str | None = None

    def kept_branch(self) -> list[_Message]:
        """From the root to the current node. The other branches are discarded drafts."""
        branch: dict[str, _Message | None] = {}
        at = self.current_node or next(reversed(self.mapping), None)
        while at is not None:
            if at in branch or at not in self.mapping:
                raise GuardError(f"the node {at!r} is missing or its own ancestor", field="mapping")
            branch[at] = self.mapping[at].message
            at = self.mapping[at].parent
        return [message for message in reversed(branch.values()) if message]


def _read(source: Source) -> Iterator[Entry | Broken]:
    def conversation(record: JsonRecord) -> Iterator[Entry]:
        tree = validated(_Tree, record.value)
        name = tree.id or f"#{(record.position or 0) + 1}"
        chat = Conversation(name, tree.title, line=record.line, tools_visible=True)
        for given in tree.kept_branch():
            if fields := _fields(given):
                message = validated(Message, fields | {"at": source.time(given.create_time)})
                yield Entry(chat, record.line, message)

    return each_object(source.records(), conversation)


def _fields(message: _Message) -> dict[str, Any] | None:
    content = message.content
    if remembered := [str(content[key]) for key in _REMEMBERED if content.get(key)]:
        return {"role": "system", "content": "\n".join(remembered)}
    if content.get("content_type") in _THINKING or (message.hidden and message.role != "tool"):
        return None
    parts = content.get("parts") or [content.get("text") or content.get("result")]
    if not isinstance(parts, list):
        raise GuardError("should be a list", field="content.parts")
    texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
    text = "\n".join(filter(None, (text for text in texts if isinstance(text, str))))
    if message.role == "assistant" and message.recipient not in (None, "all"):
        call = ToolCall(name=str(message.recipient), arguments=text)
        return {"role": "assistant", "tool_calls": [call]}
    media = any(isinstance(part, dict) and "text" not in part for part in parts)
    # The export keeps blank nodes around tool calls; nobody saw them as replies.
    return {"role": message.role, "content": text, "media": media} if text or media else None


READER = Reader("chatgpt", lambda source: has_keys(source, "mapping", "parent|author"), _read)
