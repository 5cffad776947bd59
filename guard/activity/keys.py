"""How a chat is named in the database, the ledger and reports."""

from typing import NamedTuple, Self
from urllib.parse import unquote

from guard.errors import GuardError

_ANONYMOUS = "anonymous"


class ChatKey(NamedTuple):
    """A group, one thread of a private chat or, with no ID at all, any stranger's chat."""

    group: str | None = None
    user: str | None = None
    thread: str | None = None

    def __str__(self) -> str:
        if self.group is not None:
            return f"group:{self.group}"
        if self.user is None:
            return _ANONYMOUS
        # IDs are any strings, so a "#" in one must not pass for the start of a thread.
        user = self.user.replace("%", "%25").replace("#", "%23")
        return f"user:{user}" if self.thread is None else f"user:{user}#{self.thread}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read ``group:ID``, ``user:ID``, ``user:ID#THREAD`` or ``anonymous``."""
        if text == _ANONYMOUS:
            return cls()
        kind, _, rest = text.partition(":")
        if kind not in ("group", "user") or not rest:
            raise GuardError("should be group:ID, user:ID or user:ID#THREAD", field="chat")
        if kind == "group":
            return cls(group=rest)
        user, threaded, thread = rest.partition("#")
        return cls(user=unquote(user), thread=thread if threaded else None)
