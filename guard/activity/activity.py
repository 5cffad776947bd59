"""The file as a whole: opening, retention and forgetting."""

import os
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from typing import Self

from guard.activity.database import Database
from guard.activity.erasure import erase
from guard.activity.messages import Messages
from guard.activity.verdicts import Verdicts
from guard.errors import GuardError
from guard.text import encodable

FILE_NAME = "activity.sqlite"


class Activity:
    """What has happened in a folder's chats. Threads and processes may share it."""

    def __init__(self, folder: str | os.PathLike[str] | None, *, readonly: bool = False) -> None:
        path = None if folder is None else _located(Path(folder).expanduser(), readonly)
        self.db = Database(path, readonly=readonly)
        self.messages = Messages(self.db)
        self.verdicts = Verdicts(self.db)

    def erasures(self) -> int:
        """How often messages have been erased. A copy that was read at a lower count is stale."""
        count: int = self.db.rows("SELECT count FROM erasures")[0][0]
        return count

    def forget(self, user: str, quoting: Collection[str] = ()) -> None:
        """Erase all that is attributed to a person, and copies of the memories ``quoting`` them."""
        with self.db.writing() as sql:
            erase(sql, encodable(user), quoting)
        self.db.scrub()

    def expire(self, before: datetime) -> None:
        """Delete older messages and verdicts. Summaries and token rows stay."""
        cutoff = (before.timestamp(),)
        with self.db.writing() as sql:
            sql.execute("DELETE FROM verdicts WHERE at < ?", cutoff)
            if sql.execute("DELETE FROM messages WHERE at < ?", cutoff).rowcount:
                sql.execute("UPDATE erasures SET count = count + 1")

    def close(self) -> None:
        """Let go of the file."""
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _located(folder: Path, readonly: bool) -> Path:
    path = folder / FILE_NAME
    if readonly and not path.is_file():
        raise GuardError(f"{folder} has no {FILE_NAME}: no chat has been recorded there")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GuardError(f"{folder}: {error.strerror}") from None
    return path
