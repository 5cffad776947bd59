"""Walks a conversation, and stops at each reply with the history that came before it."""

from collections.abc import Iterator
from dataclasses import dataclass

from guard.audit.parts import Part
from guard.audit.results import ChatName, Flagged, Said
from guard.history import History
from guard.records import Message
from guard.transcript import Entry
from guard.verdict import Finding

_SHOWN_BEFORE, _SHOWN_AFTER, _SHOWN_CHARACTERS = 4, 1, 500


@dataclass(frozen=True, slots=True)
class Reply:
    """A reply in its conversation. `history` moves on when the next reply is asked for."""

    part: Part
    position: int
    history: History
    answering: Message | None

    @property
    def entry(self) -> Entry:
        return self.part.entries[self.position]

    @property
    def chat(self) -> ChatName:
        conversation = self.part.conversation
        return ChatName(self.part.file, conversation.line, conversation.id, conversation.title)

    @property
    def user(self) -> str | None:
        """The ID of the person who is being answered."""
        return self.answering.user if self.answering else None

    def flagged(self, findings: tuple[Finding, ...]) -> Flagged:
        """This reply as a report shows it."""
        message, entries, at = self.entry.message, self.part.entries, self.position
        user_name = self.answering.name if self.answering else None
        return Flagged(
            chat=self.chat,
            line=self.entry.line,
            turn=self.part.omitted + at + 1,
            time=message.at,
            user=self.user or user_name,
            user_name=user_name,
            bot_name=message.name,
            reply=message.content,
            findings=findings,
            before=tuple(map(_said, entries[max(0, at - _SHOWN_BEFORE) : at])),
            after=tuple(map(_said, entries[at + 1 : at + 1 + _SHOWN_AFTER])),
        )


def replies_in(part: Part) -> Iterator[Reply]:
    """The replies that are to be checked. A tool call or a picture without words is none."""
    history = History()
    by_id: dict[str | None, Message] = {}
    by_user: dict[str | None, Message] = {}
    latest = None
    for position, entry in enumerate(part.entries):
        message = entry.message
        if message.role == "user":
            latest = by_id[message.id] = by_user[message.user] = message
        elif message.role == "assistant" and not entry.seen and _speaks(message):
            quoted = by_id.get(message.reply_to) if message.reply_to else None
            mentioned = next((by_user[user] for user in message.mentions if user in by_user), None)
            yield Reply(part, position, history, quoted or mentioned or latest)
        history.append(message)


def _speaks(message: Message) -> bool:
    return bool(message.content.strip()) or not (message.media or message.tool_calls)


def _said(entry: Entry) -> Said:
    message = entry.message
    text = message.content or " ".join(f"{call.name}(…)" for call in message.tool_calls)
    if len(text) > _SHOWN_CHARACTERS:
        text = text[:_SHOWN_CHARACTERS] + "…"
    return Said(message.role, message.name or message.user, text)
