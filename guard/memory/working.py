"""Working memory: a few slots for each chat, kept with the activity and not in the journal."""

import json
import sqlite3
import threading
from contextlib import AbstractContextManager
from typing import Any

from pydantic import Field, JsonValue

from guard.activity import FILE_NAME, Activity, ChatKey
from guard.errors import GuardError, validated
from guard.memory.folder import Folder, writable
from guard.memory.source import Source
from guard.memory.stored import Who, Words
from guard.records import Record

SLOTS = 9

_NEXT_READ = "(SELECT coalesce(max(read_at), 0) + 1 FROM working WHERE chat = :chat)"


class _Item(Record):
    key: Words
    value: JsonValue
    priority: float = Field(ge=0, le=1)
    ttl: float | None = Field(gt=0)


class WorkingMemories:
    """``store.working``: call it to get one chat's working memory."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._activity: Activity | None = None
        self._opening = threading.Lock()

    def __call__(
        self, *, user: str | None = None, group: str | None = None, thread: str | None = None
    ) -> "WorkingMemory":
        """That of a private chat or a group's. In a group, what is put is ``user``'s to erase."""
        who = validated(Who, {"user": user, "group": group})
        if who.group is not None:
            chat = ChatKey(group=who.group)
        elif who.user is not None:
            chat = ChatKey(user=who.user, thread=thread)
        else:
            raise GuardError("working memory belongs to a chat; give a user or a group")
        return WorkingMemory(self._source, self._open(), str(chat), who.user)

    def close(self) -> None:
        """Let go of the activity."""
        if self._activity is not None:
            self._activity.close()

    def _open(self) -> Activity:
        with self._opening:
            if self._activity is None:
                folder = self._source.path
                if isinstance(self._source, Folder):
                    self._activity = Activity(folder)
                elif (folder / FILE_NAME).exists():
                    self._activity = Activity(folder, readonly=True)
                else:
                    self._activity = Activity(None)
            return self._activity


class WorkingMemory:
    """Nine slots of JSON values. When they are full, the lowest priority makes room."""

    def __init__(self, source: Source, activity: Activity, chat: str, user: str | None) -> None:
        self._source = source
        self._db = activity.db
        self._chat = chat
        self._user = user

    def put(self, key: str, value: Any, *, priority: float = 0.5, ttl: float | None = None) -> None:
        """Hold a value, for ``ttl`` seconds if given. Of equal priorities the least read goes."""
        item = validated(_Item, {"key": key, "value": value, "priority": priority, "ttl": ttl})
        row = self._bound(user=self._user, **(dict(item) | {"value": json.dumps(item.value)}))
        with self._writing() as sql:
            sql.execute(
                "DELETE FROM working WHERE chat = :chat AND (expires <= :now OR key = :key)", row
            )
            sql.execute(
                f"""DELETE FROM working WHERE chat = :chat AND key NOT IN (SELECT key FROM working
                WHERE chat = :chat ORDER BY priority DESC, read_at DESC LIMIT {SLOTS - 1})""",
                row,
            )
            sql.execute(
                f"""INSERT INTO working (chat, user, key, value, priority, expires, read_at)
                VALUES (:chat, :user, :key, :value, :priority, :now + :ttl, {_NEXT_READ})""",
                row,
            )

    def get(self, key: str, default: Any = None) -> Any:
        """The value under a key, unless it has expired."""
        held = self.items()
        if key in held and isinstance(self._source, Folder):
            with self._writing() as sql:
                sql.execute(
                    f"UPDATE working SET read_at = {_NEXT_READ} WHERE chat = :chat AND key = :key",
                    self._bound(key=key),
                )
        return held.get(key, default)

    def items(self) -> dict[str, Any]:
        """All that has not expired, highest priority first."""
        rows = self._db.rows(
            """SELECT key, value FROM working WHERE chat = ? AND (expires IS NULL OR expires > ?)
            ORDER BY priority DESC, read_at DESC""",
            (self._chat, self._source.calendar.moment().timestamp()),
        )
        return {key: json.loads(value) for key, value in rows}

    def remove(self, key: str) -> None:
        """Free one slot."""
        with self._writing() as sql:
            sql.execute("DELETE FROM working WHERE chat = ? AND key = ?", (self._chat, key))

    def clear(self) -> None:
        """Free all the slots."""
        with self._writing() as sql:
            sql.execute("DELETE FROM working WHERE chat = ?", (self._chat,))

    def _bound(self, **values: Any) -> dict[str, Any]:
        return {"chat": self._chat, "now": self._source.calendar.moment().timestamp(), **values}

    def _writing(self) -> AbstractContextManager[sqlite3.Connection]:
        writable(self._source)
        return self._db.writing()
