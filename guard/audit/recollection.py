"""What a store knew when a reply was sent."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from guard.audit.parts import Part
from guard.audit.replies import Reply
from guard.memory import Store, StoredMemory
from guard.records import Memory, Message
from guard.settings import Settings

_STORE_ID = re.compile(r"(?<![a-z0-9])[mj](?=[a-z]*\d)[a-z0-9]{5,}")
_PAGE = 5000
_RECALLED = 24


class Recollection:
    """A store, opened read-only and moved through time. Forward is cheap; back is a replay."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        # An audit works offline, so it never calls the embedder.
        self._store = Store(folder, settings.model_copy(update={"embedder": None}), readonly=True)
        self._now = datetime.now(UTC)
        self._people, self._groups = _Aliases(), _Aliases()
        for memory in self._everything():
            self._people.add(memory.user, memory.name)
            self._groups.add(memory.group)

    def close(self) -> None:
        self._store.close()

    def time_of(self, reply: Reply) -> datetime:
        """A reply without a time is checked against the store as it is now."""
        return reply.entry.message.at or self._now

    def in_own_terms(self, part: Part) -> Part:
        """The same conversation, with people and the group under the IDs that the store uses."""
        chat = replace(part.conversation, group=self._groups.find(part.conversation.group))
        entries = [
            replace(entry, conversation=chat, message=self._identified(entry.message))
            for entry in part.entries
        ]
        return replace(part, entries=entries)

    def sources(self, reply: Reply) -> dict[str, Any]:
        """The fields of a `Turn` that the store can fill. What the turn says itself stands."""
        store, entry = self._store, reply.entry
        store.seek(self.time_of(reply))
        asked = reply.answering
        scope: dict[str, Any] = {"user": reply.user, "group": entry.conversation.group}
        is_placed = any(scope.values()) or not self._people.ids
        if not is_placed and entry.recalled_ids is None:
            return {}  # There is no telling whose memories would apply.
        scope["about"] = asked.mentions if asked else ()
        lookup = store.lookup(**scope)
        memories: list[Memory] = list(entry.memories or ())
        memories += filter(None, map(lookup.get, entry.recalled_ids or ()))
        if entry.memories is None and entry.recalled_ids is None:
            said = entry.message.content
            query = f"{said}\n{asked.content if asked else ''}"[:2000]
            memories += store.recall(query, limit=_RECALLED, **scope).items
            memories += filter(None, map(lookup.get, _STORE_ID.findall(said)[:_RECALLED]))
        promises = entry.promises
        if promises is None and is_placed:
            promises = tuple(store.promises.for_chat(**scope))
        return {"memories": memories, "promises": promises, "lookup": lookup}

    def _identified(self, message: Message) -> Message:
        user = message.user
        if message.role == "user":
            user = self._people.find(user, message.name) or self._people.only()
        mentions = tuple(map(self._people.find, message.mentions))
        return message.model_copy(update={"user": user, "mentions": mentions})

    def _everything(self) -> Iterator[StoredMemory]:
        for offset in count(step=_PAGE):
            page = self._store.memories(state=None, limit=_PAGE, offset=offset)
            yield from page
            if len(page) < _PAGE:
                return


class _Aliases:
    """A store's IDs by what a transcript may call them: ``qq:42`` as ``42``, or by name."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self._by_alias: dict[str, set[str]] = {}

    def add(self, known: str | None, name: str | None = None) -> None:
        if known is not None:
            self.ids.add(known)
            for alias in filter(None, [known.rpartition(":")[2], name]):
                self._by_alias.setdefault(alias, set()).add(known)

    def find(self, given: str | None, name: str | None = None) -> str | None:
        """The one ID that is meant, else what was given. A name counts only without an ID."""
        called = given or name
        if called is None or called in self.ids:
            return called
        meant = self._by_alias.get(called, ())
        return next(iter(meant)) if len(meant) == 1 else called

    def only(self) -> str | None:
        return next(iter(self.ids)) if len(self.ids) == 1 else None
