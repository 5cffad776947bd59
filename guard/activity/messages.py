"""What was said, and how far learning has read it."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from guard.activity.database import Database, to_json
from guard.activity.keys import ChatKey
from guard.records import Memory, Message
from guard.text import encodable

_PAGE = 500


class StoredMessage(NamedTuple):
    """A message with its row's ID, which grows with time."""

    id: int
    message: Message
    user: str | None
    """Who spoke or, for the bot and its tools, who was being answered."""


class Progress(NamedTuple):
    """The last message that a job has read, and the text that it carries forward."""

    message: int = 0
    text: str = ""


class Messages:
    """The messages of every chat."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def add(
        self,
        chat: ChatKey,
        message: Message,
        *,
        user: str | None,
        at: datetime,
        recalled: Sequence[Memory] = (),
    ) -> bool:
        """Keep a message. False if a person's message with that ID is already there."""
        body = to_json(message.model_dump(exclude_defaults=True))
        host_id = encodable(message.id) if message.id and message.role == "user" else None
        with self._db.writing() as sql:
            row = sql.execute(
                "INSERT OR IGNORE INTO messages (chat, at, user, host_id, body)"
                " VALUES (?, ?, ?, ?, ?)",
                (str(chat), at.timestamp(), user, host_id, body),
            )
            if not row.rowcount:
                return False
            sql.execute("INSERT OR IGNORE INTO speakers VALUES (?, ?)", (user, str(chat)))
            sql.executemany(
                "INSERT INTO recalled VALUES (?, ?, ?)",
                [(row.lastrowid, memory.user, to_json(plain(memory))) for memory in recalled],
            )
        return True

    def chats(self) -> list[ChatKey]:
        """Every chat that has messages, in the order in which they began."""
        rows = self._db.rows("SELECT chat FROM messages GROUP BY chat ORDER BY min(id)")
        return [ChatKey.parse(row["chat"]) for row in rows]

    def knows(self, chat: ChatKey, user: str) -> bool:
        """Whether a person has taken part in a chat, and has not been forgotten since."""
        query = "SELECT 1 FROM speakers WHERE user = ? AND chat = ?"
        return bool(self._db.rows(query, (user, str(chat))))

    def count(self, chat: ChatKey, *, up_to: int) -> int:
        """How many of a chat's messages up to that ID are still there."""
        query = "SELECT count(*) FROM messages WHERE chat = ? AND id <= ?"
        return int(self._db.rows(query, (str(chat), up_to))[0][0])

    def read(self, chat: ChatKey, after: int = 0) -> Iterator[StoredMessage]:
        """A chat's messages, oldest first, a page at a time."""
        query = "SELECT id, body, user FROM messages WHERE chat = ? AND id > ? ORDER BY id LIMIT ?"
        while True:
            rows = self._db.rows(query, (str(chat), after, _PAGE))
            for row_id, body, user in rows:
                yield StoredMessage(row_id, Message.model_validate(json.loads(body)), user)
            if len(rows) < _PAGE:
                return
            after = rows[-1]["id"]

    def recalled(self, message: int) -> tuple[Memory, ...]:
        """What had been recalled when the bot sent that message."""
        query = "SELECT body FROM recalled WHERE message = ? ORDER BY rowid"
        return tuple(Memory(**json.loads(body)) for (body,) in self._db.rows(query, (message,)))

    def progress(self, chat: ChatKey, job: str) -> Progress:
        """How far a job has read a chat."""
        query = "SELECT message, text FROM progress WHERE chat = ? AND job = ?"
        rows = self._db.rows(query, (str(chat), job))
        return Progress(*rows[0]) if rows else Progress()

    def advance(self, chat: ChatKey, job: str, progress: Progress, *, erasures: int) -> None:
        """Move a job's mark forward, unless something was erased since it read the messages."""
        with self._db.writing() as sql:
            sql.execute(
                "INSERT INTO progress SELECT ?, ?, ?, ? FROM erasures WHERE count = ?"
                " ON CONFLICT (chat, job) DO UPDATE"
                " SET message = excluded.message, text = excluded.text"
                " WHERE excluded.message > message",
                (str(chat), job, progress.message, encodable(progress.text), erasures),
            )


def plain(memory: Memory) -> dict[str, object]:
    """The fields of a memory that the checks read."""
    return memory.model_dump(include=set(Memory.model_fields), exclude_defaults=True)
