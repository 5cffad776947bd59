"""Gathers a reader's entries into conversations, in parts of a size that memory can hold."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import groupby
from operator import attrgetter

from guard.transcript import Conversation, Entry

PART_SIZE = 500_000
"""About 2,000 chat messages, by `size_of`. The checks keep several kB for each."""

_MESSAGE_SIZE = 200
_BUBBLE_GAP = timedelta(seconds=30)
_MOST_BUBBLES = 12


@dataclass(frozen=True)
class Part:
    """A conversation, or a stretch of a very long one that opens with what came just before."""

    file: str
    entries: list[Entry]
    omitted: int = 0
    """How many earlier messages it leaves out."""

    @property
    def conversation(self) -> Conversation:
        return self.entries[0].conversation


def size_of(entry: Entry) -> int:
    """What an entry weighs, in characters."""
    return len(entry.message.content) + _MESSAGE_SIZE


def into_parts(file: str, entries: Iterable[Entry], *, whole: bool) -> Iterator[Part]:
    """One part a conversation, or several for a very long one unless it must stay ``whole``."""
    for conversation, own in groupby(_untangled(entries), attrgetter("conversation")):
        gather = _joined if conversation.bubbles else iter
        yield from _cut(file, gather(own), whole)


def _untangled(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Interleaved chats come last, one after another. They wait in a temporary database."""
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("CREATE TABLE entries (chat TEXT, entry BLOB)")
        waiting.execute("CREATE INDEX by_chat ON entries (chat)")
        for entry in entries:
            if entry.conversation.interleaved:
                row = ascii(entry.conversation.id), pickle.dumps(entry)
                waiting.execute("INSERT INTO entries VALUES (?, ?)", row)
            else:
                yield entry
        for (chat,) in waiting.execute("SELECT chat FROM entries GROUP BY 1 ORDER BY min(rowid)"):
            query = "SELECT entry FROM entries WHERE chat = ? ORDER BY rowid"
            first = None
            for (stored,) in waiting.execute(query, [chat]):
                entry = pickle.loads(stored)
                first = first or entry.conversation  # A group may be renamed on the way.
                yield replace(entry, conversation=first)


def _joined(entries: Iterable[Entry]) -> Iterator[Entry]:
    """The bot's bubbles that follow one another closely, as one reply."""
    run: list[Entry] = []
    for entry in entries:
        if run and not _continues(run, entry):
            yield _as_one(run)
            run = []
        run.append(entry)
    if run:
        yield _as_one(run)


def _continues(run: list[Entry], entry: Entry) -> bool:
    first, last, new = run[0].message, run[-1].message, entry.message
    return (
        last.role == new.role == "assistant"
        and last.user == new.user
        and len(run) < _MOST_BUBBLES
        and new.reply_to in (None, first.reply_to)
        and new.mentions in ((), first.mentions)
        and (last.at is None or new.at is None or abs(new.at - last.at) <= _BUBBLE_GAP)
        # A reply that went out twice is a repeat, and joining would hide it.
        and not (new.content and new.content == first.content)
    )


def _as_one(run: list[Entry]) -> Entry:
    if len(run) == 1:
        return run[0]
    content = "\n".join(entry.message.content for entry in run if entry.message.content)
    media = any(entry.message.media for entry in run)
    message = run[0].message.model_copy(update={"content": content, "media": media})
    return replace(run[0], message=message)


def _cut(file: str, entries: Iterable[Entry], whole: bool) -> Iterator[Part]:
    held: list[Entry] = []
    size = omitted = 0
    for entry in entries:
        # Where the bot's sources are known, a claim blocks only if all of the history lacks it.
        whole = whole or entry.memories is not None or entry.promises is not None
        if size > PART_SIZE and not whole:
            yield Part(file, held, omitted)
            carried = _carried(held)
            omitted += len(held) - len(carried)
            held, size = carried, 0
        held.append(entry)
        size += size_of(entry)
    yield Part(file, held, omitted)


def _carried(entries: list[Entry]) -> list[Entry]:
    """The system prompt and the last tenth of a part, as history for the next."""
    start = len(entries) * 9 // 10
    prompt = [entry for entry in entries[: min(start, 1)] if entry.message.role == "system"]
    return [replace(entry, seen=True) for entry in (*prompt, *entries[start:])]
