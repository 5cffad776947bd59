"""Keeps the histories of busy chats in memory, so that a turn reads only what is new."""

import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Sequence

from guard.activity import Activity, ChatKey
from guard.history import History
from guard.records import Message

MOST_CHATS = 512
MOST_MESSAGES = 50_000
"""In all cached chats together."""
FEWEST_CHATS = 8
"""These stay however long they are, or a few long chats would evict one another on every turn."""


class Room:
    """One chat's whole history, as other processes have left it too."""

    def __init__(self, activity: Activity, chat: ChatKey) -> None:
        self._activity, self._chat = activity, chat
        self._lock = threading.RLock()
        self._erasures = -1
        self._reset()

    def _reset(self) -> None:
        self._last_row = self._rows_read = 0
        self._history = History()
        self._rows: list[int] = []
        self._system_lines: set[str] = set()

    def __len__(self) -> int:
        return len(self._rows)

    def history(self, system: str = "") -> History:
        """The history, brought up to date, with the system prompt in it."""
        with self._lock:
            self.drop_erased()
            if not self._rows:
                self._brief(system)
            for stored in self._activity.messages.read(self._chat, after=self._last_row):
                self._last_row, self._rows_read = stored.id, self._rows_read + 1
                self._append(stored.message)
            self._brief(system)
            return self._history

    def position(self, row: int) -> int:
        """How many messages of the history lie at or before a row."""
        return bisect_right(self._rows, row)

    def drop_erased(self) -> None:
        """Start again if this chat has lost messages. Others are spared: indexing takes time."""
        with self._lock:
            if (erasures := self._activity.erasures()) != self._erasures:
                left = self._activity.messages.count(self._chat, up_to=self._last_row)
                if left != self._rows_read:
                    self._reset()
                self._erasures = erasures

    def _append(self, message: Message) -> None:
        self._history.append(message)
        self._rows.append(self._last_row)

    def _brief(self, system: str) -> None:
        # Many prompts differ from turn to turn by a line with the time: only new lines are added.
        if new := [line for line in system.splitlines() if line not in self._system_lines]:
            self._system_lines.update(new)
            self._append(Message(role="system", content="\n".join(new)))


class Rooms:
    """The rooms that were used last."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._lock = threading.Lock()
        self._rooms: OrderedDict[ChatKey, tuple[Room, int]] = OrderedDict()
        self._held = 0

    def enter(self, chat: ChatKey) -> Room:
        """A chat's room. Those that have been idle longest make way for it."""
        with self._lock:
            cached = chat in self._rooms
            room, counted = self._rooms.pop(chat) if cached else (Room(self._activity, chat), 0)
            self._rooms[chat] = room, (size := len(room))
            self._held += size - counted
            while len(self._rooms) > (FEWEST_CHATS if self._held > MOST_MESSAGES else MOST_CHATS):
                _, (_, evicted) = self._rooms.popitem(last=False)
                self._held -= evicted
            return room

    def drop_erased(self) -> None:
        """Let go, now, of every history from which something has been erased."""
        with self._lock:
            rooms = [room for room, _ in self._rooms.values()]
        for room in rooms:
            room.drop_erased()


class _Contents:
    def __init__(self) -> None:
        self.said: set[tuple[str, str]] = set()
        self.last_reply: str | None = None

    def add(self, message: Message) -> None:
        if message.role != "system" and (content := message.content.strip()):
            self.said.add((message.role, content))
            if message.role == "assistant":
                self.last_reply = content


def covers(stored: History, hosts: Sequence[Message]) -> bool:
    """Whether the host's history is the stored one, or the end of it.

    It is not once the host has edited a message, taken a reply back or begun afresh.
    """
    ours, theirs = stored.indexed(_Contents), History(hosts).indexed(_Contents)
    return theirs.last_reply == ours.last_reply and theirs.said <= ours.said
