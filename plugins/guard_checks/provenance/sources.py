"""Turns what a turn knows into sources, each with the person whom it is about."""

import re
from collections.abc import Iterable

from guard.plugin import Evidence, Memory, Message, Promise, Turn, analyse, claims, fold

_SHORTEST_NAME = 2
_LONGEST_PASSAGE = 500
# Up to the end of a sentence if there is one, or else of a word.
_PASSAGE = re.compile(r".{100,500}(?:\Z|[\n。！？]|[.!?] )|.{100,500}\b|.{1,500}", re.DOTALL)


class Speakers:
    """Who has spoken. `History.indexed` keeps one up to date from turn to turn."""

    def __init__(self) -> None:
        self.by_name: dict[str, claims.Person] = {}
        """Under each name that they have gone by, folded."""
        self.identities: set[str] = set()

    def add(self, message: Message) -> None:
        """Take in the next message."""
        if message.role == "user" and (identity := message.user or message.name):
            self.identities.add(identity)
            if message.name:
                self.by_name[fold(message.name)] = claims.Person(message.user, message.name)


class Conversation:
    """The history as sources, kept up to date in the same way."""

    def __init__(self) -> None:
        self.archive = claims.Archive()
        self._last: Message | None = None

    def add(self, message: Message) -> None:
        """Take in the next message. The bot's own words are no source until someone agrees."""
        last, self._last = self._last, message
        if message.role == "assistant" or not message.content:
            return
        if message.role != "user":
            self._add(message, "setting", None)
            return
        person = claims.Person(message.user, message.name)
        if last and last.content:
            adopts = claims.assents if last.role == "assistant" else claims.echoes
            if adopts(message.content):
                self._add(last, "setting", person)
        self._add(message, "message", person)

    def _add(self, message: Message, kind: claims.SourceKind, person: claims.Person | None) -> None:
        for passage in _passages(message.content):
            text, order = analyse(passage), len(self.archive) + 1
            self.archive.add(
                claims.Source(text, kind, person, at=message.at, order=order, origin=message)
            )


def _passages(content: str) -> Iterable[str]:
    """A long message in parts, so that a claim is held only against those that bear on it."""
    if len(content) <= _LONGEST_PASSAGE:
        return (content,)
    return dict.fromkeys(_PASSAGE.findall(content))


class Cast:
    """Who is being answered, and who else may be spoken of."""

    def __init__(self, turn: Turn, speakers: Speakers) -> None:
        self.in_company = turn.group is not None or len(speakers.identities) > 1
        asking = turn.asking
        self.addressee = claims.Person(turn.user)
        if asking and (turn.user is None or asking.user in (turn.user, None)):
            self.addressee = claims.Person(turn.user or asking.user, asking.name)
        self._speakers = speakers.by_name
        people = dict(speakers.by_name)
        for memory in turn.memories or ():
            if memory.name:
                people.setdefault(fold(memory.name), self._person(memory))
        self.people = {name: who for name, who in people.items() if len(name) >= _SHORTEST_NAME}

    def sources(self, records: Iterable[Memory | Promise], *, hidden: bool) -> list[claims.Source]:
        """Memories and promises as sources; with ``hidden``, private ones may not be told."""
        return [
            self._source(record, hidden and record.private)
            for record in records
            if isinstance(record, Promise) or record.source != "assistant"
        ]

    def _source(self, record: Memory | Promise, private: bool) -> claims.Source:
        text = claims.about_user(record.text, record.name)
        if isinstance(record, Promise):
            return claims.Source(text, "setting", private=private, at=record.at, origin=record)
        document = record.source == "document"
        return claims.Source(
            text,
            "document" if document else "memory",
            None if document and not (record.user or record.name) else self._person(record),
            id=record.id,
            superseded_by=record.superseded_by,
            private=private,
            at=record.at,
            origin=record,
        )

    def _person(self, memory: Memory) -> claims.Person:
        if memory.user or not memory.name:
            return claims.Person(memory.user, memory.name) if memory.user else self.addressee
        return self._speakers.get(fold(memory.name)) or claims.Person(name=memory.name)


def evidence(sources: Iterable[claims.Source]) -> list[Evidence]:
    """The records behind some sources."""
    return [
        Evidence.of(source.origin, source.text.raw if isinstance(source.origin, Message) else None)
        for source in sources
        if isinstance(source.origin, Memory | Message | Promise)
    ]
