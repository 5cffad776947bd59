"""DiscordChatExporter's JSON: one channel a file."""

from collections.abc import Iterator
from functools import partial

from pydantic import AliasPath, Field

from guard.audit.readers.common import each_object, has_keys, spoken
from guard.errors import GuardError, validated
from guard.files import JsonRecord
from guard.records import Id, Message, Record
from guard.transcript import Broken, Conversation, Entry, Reader, Source

# The exporter writes a type by name where it knows one, and else by Discord's number.
_SPEECH = {"default", "reply", "chatinputcommand", "contextmenucommand", "0", "19", "20", "23"}
_NOTICES = {
    *"recipientadd recipientremove call channelnamechange channeliconchange".split(),
    *"channelpinnedmessage guildmemberjoin threadcreated threadstartermessage pollresult".split(),
    *map(str, range(47)),
} - _SPEECH


class _Person(Record):
    id: Id
    name: str | None = None
    nickname: str | None = None


class _Embed(Record):
    title: str | None = None
    description: str | None = None


class _Row(Record):
    id: Id | None = None
    timestamp: str | None = None
    content: str
    author: _Person
    embeds: list[_Embed] = []
    attachments: list[object] = []
    stickers: list[object] = []
    mentions: list[_Person] = []
    reply_to: Id | None = Field(None, validation_alias=AliasPath("reference", "messageId"))
    asker: _Person | None = Field(None, validation_alias=AliasPath("interaction", "user"))
    command: str = Field("", validation_alias=AliasPath("interaction", "name"))


def _read(source: Source) -> Iterator[Entry | Broken]:
    read = partial(_message, source, _only_bot(source))
    return each_object(source.records(within=("messages",)), read)


def _only_bot(source: Source) -> str | None:
    """The ID of the channel's one bot. Among several, ``--bot`` has to choose."""
    bots = set()
    for record in source.records(within=("messages",)):
        match record.value:
            case {"author": {"isBot": True, "id": bot}}:
                bots.add(str(bot))
    return bots.pop() if len(bots) == 1 else None


def _message(source: Source, bot: str | None, record: JsonRecord) -> Iterator[Entry]:
    kind = str(record.value.get("type", "Default"))
    if kind.lower() in _NOTICES:
        return
    if kind.lower() not in _SPEECH:
        raise GuardError(f"{kind!r} is no known type of message", field="type")
    row, chat = validated(_Row, record.value), _chat(source, record)
    said_by = partial(_said_by, source, bot, at=source.time(row.timestamp))
    if row.asker:  # A slash command leaves no message of its own.
        yield Entry(chat, record.line, said_by(row.asker, content=f"/{row.command}"))
    embedded = (text for embed in row.embeds for text in (embed.title, embed.description) if text)
    text = row.content or "\n".join(embedded)
    message = said_by(
        row.author,
        content=text,
        id=row.id,
        reply_to=row.reply_to,
        mentions=[person.id for person in row.mentions],
        media=bool(row.attachments or row.stickers or not text),
    )
    yield Entry(chat, record.line, message)


def _said_by(source: Source, bot: str | None, who: _Person, **fields: object) -> Message:
    name = who.nickname or who.name
    return spoken(source, who.name, bot=who.id == bot, user=who.id, name=name, **fields)


def _chat(source: Source, record: JsonRecord) -> Conversation:
    match record.parent:
        case {"channel": {"id": channel, "name": title} as about}:
            group = None if about.get("type") == "DirectTextChat" else str(channel)
            return Conversation(str(channel), str(title), group, bubbles=True)
    return Conversation(source.name, bubbles=True)


READER = Reader("discord", lambda source: has_keys(source, "messages", "author", "isBot"), _read)
