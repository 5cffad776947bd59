"""Removes one person from every table."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from typing import Any

from guard.activity.database import to_json
from guard.activity.keys import ChatKey

_THEIR_CHATS = "SELECT chat FROM speakers WHERE user = :user"
_QUOTING = "SELECT value FROM json_each(:quoting)"
_PRIVATE = "(chat = :private OR substr(chat, 1, length(:private) + 1) = :private || '#')"
_STATEMENTS = (
    "DELETE FROM messages WHERE user = :user",
    # A roll-up quotes them without being about them.
    f"DELETE FROM recalled WHERE user = :user OR json_extract(body, '$.id') IN ({_QUOTING})",
    f"DELETE FROM working WHERE user = :user OR {_PRIVATE}",
    f"DELETE FROM progress WHERE {_PRIVATE}",
    # A group's summary cannot be picked apart, so it starts afresh.
    f"UPDATE progress SET text = '' WHERE chat IN ({_THEIR_CHATS})",
    # The tokens were spent all the same.
    f"UPDATE tokens SET chat = NULL WHERE {_PRIVATE}",
    "DELETE FROM speakers WHERE user = :user",
    "UPDATE erasures SET count = count + 1",
)


def erase(sql: sqlite3.Connection, user: str, quoting: Collection[str]) -> None:
    """Delete what a person said, what the bot said to them, and what was made from either."""
    names = {"user": user, "private": str(ChatKey(user=user)), "as_json": to_json(user)}
    names["quoting"] = to_json(list(quoting))
    sql.execute("DELETE FROM verdicts WHERE user = :user", names)
    _erase_from_others_verdicts(sql, names, quoting)
    for statement in _STATEMENTS:
        sql.execute(statement, names)


def _erase_from_others_verdicts(
    sql: sqlite3.Connection, names: dict[str, str], quoting: Collection[str]
) -> None:
    bodies = sql.execute("SELECT body FROM messages WHERE user = :user", names)
    person = _Person(names["user"], [json.loads(body) for (body,) in bodies], quoting)
    suspects = sql.execute(
        "SELECT id FROM verdicts WHERE level IS NOT NULL AND"
        f" (chat IN ({_THEIR_CHATS}) OR instr(context, :as_json) OR instr(verdict, :as_json)"
        f" OR EXISTS ({_QUOTING} WHERE instr(context, value) OR instr(verdict, value)))",
        names,
    )
    for (row_id,) in suspects.fetchall():
        row = sql.execute("SELECT verdict, context FROM verdicts WHERE id = ?", (row_id,))
        verdict, context = map(json.loads, row.fetchone())
        if any(person.is_cited(e) for f in verdict["findings"] for e in f.get("evidence", ())):
            # The draft itself tells, or repeats, what is theirs.
            sql.execute("DELETE FROM verdicts WHERE id = ?", (row_id,))
            continue
        for sources in context.keys() & {"history", "memories", "promises"}:
            context[sources] = list(person.left_out_of(context[sources]))
        sql.execute("UPDATE verdicts SET context = ? WHERE id = ?", (to_json(context), row_id))


class _Person:
    """The bot's messages name nobody, so those that answered this person are known by text."""

    def __init__(self, user: str, messages: list[dict[str, Any]], quoting: Collection[str]) -> None:
        self._user, self._quoting = user, quoting
        self._answers = {_gist(message) for message in messages if message["role"] != "user"}
        self._answered = "\0".join(content for content, _ in self._answers)

    def left_out_of(self, records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Their records go, and what followed their words: that answer may be off the record."""
        answering = False
        for record in records:
            if record.get("role") == "user":
                answering = record.get("user") == self._user
            if not self._owns(record) and not (answering and record["role"] != "system"):
                yield record

    def _owns(self, record: dict[str, Any]) -> bool:
        if "user" in record:
            return bool(record["user"] == self._user)
        if "role" in record:
            return _gist(record) in self._answers
        return record.get("id") in self._quoting

    def is_cited(self, evidence: dict[str, Any]) -> bool:
        if "user" in evidence:
            return bool(evidence["user"] == self._user)
        if evidence["kind"] == "message":
            return evidence["text"] in self._answered
        return evidence.get("id") in self._quoting


def _gist(message: dict[str, Any]) -> tuple[str, str]:
    return message.get("content", ""), str(message.get("tool_calls"))
