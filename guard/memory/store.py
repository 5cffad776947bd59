"""The store: one object for a guard folder's memory."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any, Self, Unpack

from guard.errors import GuardError, validated
from guard.llm import Embedder
from guard.memory import edits, listing, transfer
from guard.memory.admission import admit, dated, draft
from guard.memory.archive import Archive
from guard.memory.backups import Backups
from guard.memory.cards import Cards
from guard.memory.erasure import begin_forgetting, finish_forgetting
from guard.memory.folder import Folder, writable
from guard.memory.fusion import Request
from guard.memory.health import Health, check_health
from guard.memory.journal import Change, read_change
from guard.memory.lessons import Lessons
from guard.memory.listing import Filters, Order, Page, Person, Selection
from guard.memory.lookup import ChatLookup
from guard.memory.promises import PromiseBook
from guard.memory.recall import Recall
from guard.memory.recaller import Recaller
from guard.memory.relations import Relations
from guard.memory.scope import Viewer
from guard.memory.snapshot import Snapshot
from guard.memory.source import Calendar, Clock, Edit, Source
from guard.memory.statistics import Statistics, gather_statistics
from guard.memory.stored import Context, Details, StoredMemory, Who
from guard.memory.working import WorkingMemories
from guard.records import Kind
from guard.settings import SettingsLike, as_settings


class Store:
    """The memory in a folder. Threads may share a store, and processes a folder.

    ``readonly`` writes no file. ``as_of`` shows the store as it stood then, and is read-only.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        settings: SettingsLike = None,
        *,
        clock: Clock | None = None,
        readonly: bool = False,
        as_of: datetime | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise GuardError(f"should be a path, not {type(folder).__name__}", field="folder")
        self.folder = Path(folder).expanduser().absolute()
        self.settings = as_settings(settings)
        self._calendar = Calendar(self.settings, clock)
        source: Source
        if readonly or as_of is not None:
            until = None if as_of is None else self._calendar.moment(as_of)
            source = Snapshot(self.folder, self.settings, self._calendar, until)
        else:
            source = Folder(self.folder, self.settings, self._calendar)
        self._source = source
        self._recaller = Recaller(source, embedder or self.settings.embedder)
        self.promises = PromiseBook(source)
        self.relations = Relations(source)
        self.lessons = Lessons(source, self._recaller)
        self.working = WorkingMemories(source)
        self.archive = Archive(source)
        self.backups = Backups(source)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the folder. Every call that returned is on disk already."""
        self.working.close()
        self._source.close()

    def now(self) -> datetime:
        """The time by the store's clock, in the zone of its settings."""
        return self._calendar.local()

    def add(self, text: str, *, as_is: bool = False, **details: Unpack[Details]) -> StoredMemory:
        """Remember something, and return the memory that now holds it.

        A repeat merges and a correction supersedes, unless it is added ``as_is``.
        """
        drafted = draft(self._calendar, text, details)

        def decide(edit: Edit) -> StoredMemory:
            new = dated(edit.cards, drafted)
            if not as_is:
                return admit(edit, new).memory
            edit.record("add", put=[new])
            return new

        return self._source.write(decide)

    def update(
        self, memory_id: str, text: str | None = None, **details: Unpack[Details]
    ) -> StoredMemory:
        """Edit a memory in place. To keep the old wording on record, use `supersede`."""
        if "at" in details:
            details["at"] = self._calendar.moment(details["at"])
        return self._source.write(lambda edit: edits.update(edit, memory_id, text, details))

    def supersede(
        self, memory_id: str, text: str | None = None, **details: Unpack[Details]
    ) -> StoredMemory:
        """Put a new memory in an old one's place, and return it. With no text, retract the old."""
        return self._source.write(
            lambda edit: edits.supersede(edit, self._calendar, memory_id, text, details)
        )

    def remove(self, memory_id: str, *, force: bool = False) -> StoredMemory:
        """Remove a memory, and return it. The journal keeps its past; `forget` does not."""
        return self._source.write(lambda edit: edits.remove(edit, memory_id, force))

    def forget(self, *, user: str) -> int:
        """Erase a person from every file in the folder. Returns how many memories they had."""
        person = validated(Who, {"user": user}).user
        if person is None:
            raise GuardError("should say whom to forget", field="user")

        def erase(cards: Cards) -> int:
            count = cards.value("SELECT total(size) FROM shelves WHERE user = ?", person)
            begin_forgetting(self.folder, person)
            finish_forgetting(self._source.journal, cards)
            return int(count)

        return writable(self._source).exclusively(erase)

    def get(self, memory_id: str) -> StoredMemory | None:
        """The memory with that ID, in whatever state."""
        return self._source.read(lambda cards: cards.get(memory_id))

    def memories(
        self,
        *,
        order: Order = "oldest",
        limit: int | None = None,
        offset: int = 0,
        **filters: Unpack[Filters],
    ) -> list[StoredMemory]:
        """List memories, whoever may see them. For what a chat may be told, use `recall`."""
        condition = validated(Selection, filters).condition(self._calendar)
        page = validated(Page, {"order": order, "limit": limit, "offset": offset})
        return self._source.read(lambda cards: listing.list_memories(cards, condition, page))

    def count(self, **filters: Unpack[Filters]) -> int:
        """How many memories `memories` would list."""
        condition = validated(Selection, filters).condition(self._calendar)
        return self._source.read(lambda cards: listing.count_memories(cards, condition))

    def people(
        self, search: str | None = None, *, limit: int | None = None, offset: int = 0
    ) -> list[Person]:
        """The people of whom there are memories, those with the most first."""
        page = validated(Page, {"limit": limit, "offset": offset})
        return self._source.read(lambda cards: listing.list_people(cards, search or "", page))

    def recall(
        self,
        query: str,
        *,
        user: str | None = None,
        group: str | None = None,
        about: Iterable[str] = (),
        limit: int = 12,
        char_budget: int | None = None,
        min_weight: float | None = None,
        kind: Kind | None = None,
        context: Context | Mapping[str, Any] | None = None,
    ) -> Recall:
        """What a chat may be told, of the speaker and of those named or given in ``about``."""
        sizes = {"limit": limit, "char_budget": char_budget}
        filters = {"min_weight": min_weight, "kind": kind, "context": context}
        request = validated(Request, {"query": query, **sizes, **filters})
        return self._recaller.recall(Viewer.of(self.settings, user, group, about), request)

    def lookup(
        self, *, user: str | None = None, group: str | None = None, about: Iterable[str] = ()
    ) -> ChatLookup:
        """The view through which the checks see what was not recalled in a chat."""
        return ChatLookup(self._source, Viewer.of(self.settings, user, group, about))

    def embed(self) -> int:
        """Embed now what recall would embed when first needed. Returns how many memories."""
        return self._recaller.embed_all()

    def mark_active(
        self, *, user: str | None = None, group: str | None = None, at: datetime | None = None
    ) -> None:
        """Count today as an active day of a person and of a group."""
        who = validated(Who, {"user": user, "group": group})
        self._mark("days", at, lambda cards, day: edits.new_days(cards, who, day))

    def mark_hits(self, ids: Iterable[str], *, at: datetime | None = None) -> None:
        """Restore the full weight of memories that matched or were used."""
        if wanted := [ids] if isinstance(ids, str) else list(ids):
            self._mark("hits", at, lambda cards, day: edits.new_hits(cards, wanted, day))

    def statistics(self) -> Statistics:
        """The store in figures."""
        midnight = self.now().replace(hour=0, minute=0, second=0, microsecond=0)
        return self._source.read(lambda cards: gather_statistics(cards, midnight))

    def tail(self, limit: int = 50) -> list[Change]:
        """The journal's latest changes, newest first."""
        validated(Page, {"limit": limit})
        lines = self._source.read(lambda cards: self._source.journal.last_lines(limit))
        return list(filter(None, map(read_change, lines)))

    def health(self) -> Health:
        """Check the journal's lines, and compare the cards with them."""
        return check_health(self._source)

    def rebuild(self) -> Health:
        """Make the cards anew from the journal."""
        writable(self._source).rebuild()
        return self.health()

    def seek(self, as_of: datetime) -> None:
        """Move a read-only store to another time. Going back replays the journal from its start."""
        if not isinstance(self._source, Snapshot):
            raise GuardError("only a read-only store can show another time")
        self._source.seek(self._calendar.moment(as_of))

    def export(self, *, user: str | None = None) -> dict[str, Any]:
        """All memories, or one person's, as a bundle that is ready for `json.dump`."""
        return transfer.bundle(self.memories(user=user, state=None), self._calendar.moment())

    def import_(
        self,
        source: str | os.PathLike[str] | Mapping[str, Any],
        *,
        apply: bool = False,
        replace: bool = False,
        shared: bool = False,
        user: str | None = None,
    ) -> transfer.ImportReport:
        """Preview or ``apply`` an import of our own bundle, Jasmine's or MemoryCoreClaw's.

        ``user`` is whom the memories are about that name nobody.
        """
        incoming = transfer.read_source(source, self._calendar, user=user, shared=shared)
        return transfer.run_import(self._source, incoming, apply=apply, replace=replace)

    def _mark(
        self, effect: str, at: datetime | None, find: Callable[[Cards, date], dict[str, int]]
    ) -> None:
        """Record what happens once a day. Nearly always it has, and no lock is needed."""
        day = self._calendar.day(at)

        def decide(edit: Edit) -> None:
            if found := find(edit.cards, day):
                edit.record(effect, day=day, **{effect: found})

        if self._source.read(lambda cards: find(cards, day)):
            self._source.write(decide, sync=False)
