"""Sets aside what has faded. An archived memory stays whole, and is not recalled."""

from guard.errors import GuardError, validated
from guard.memory.admission import dated
from guard.memory.cards import Cards
from guard.memory.decay import ARCHIVABLE_SQL
from guard.memory.listing import Page, list_memories
from guard.memory.search import Condition
from guard.memory.source import Edit, Source
from guard.memory.stored import StoredMemory


class Archive:
    """``store.archive``"""

    def __init__(self, source: Source) -> None:
        self._source = source

    def preview(self, limit: int | None = None) -> list[StoredMemory]:
        """What `run` would archive: events and memes at their floor, idle for 90 active days."""
        page = validated(Page, {"limit": limit})
        return self._source.read(lambda cards: _faded(cards, page))

    def run(self) -> list[StoredMemory]:
        """Archive all that has faded."""
        return self._source.write(lambda edit: [_put(edit, m) for m in _faded(edit.cards, Page())])

    def put(self, memory_id: str) -> StoredMemory:
        """Archive one memory, faded or not."""
        return self._source.write(lambda edit: _put(edit, edit.cards.require(memory_id)))

    def restore(self, memory_id: str) -> StoredMemory:
        """Bring a memory back, at its full weight."""

        def decide(edit: Edit) -> StoredMemory:
            memory = edit.cards.require(memory_id)
            if not memory.archived:
                raise GuardError(f"{memory_id!r} is not archived")
            restored = dated(edit.cards, memory.revised(archived=False))
            edit.record("restore", put=[restored])
            return restored

        return self._source.write(decide)


def _faded(cards: Cards, page: Page) -> list[StoredMemory]:
    return list_memories(cards, Condition(f"state = 'live' AND {ARCHIVABLE_SQL}"), page)


def _put(edit: Edit, memory: StoredMemory) -> StoredMemory:
    archived = memory.revised(archived=True)
    edit.record("archive", put=[archived])
    return archived
