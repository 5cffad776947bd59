"""What the checks see of the store: everything about the people in a turn, marked by scope."""

from collections.abc import Sequence

from guard.memory import terms
from guard.memory.cards import Cards
from guard.memory.scope import Viewer
from guard.memory.search import search
from guard.memory.source import Source
from guard.memory.stored import StoredMemory
from guard.text import encodable

_LIMIT = 12


class ChatLookup:
    """The `Lookup` of one chat. `private` on what it returns means that the chat may not see it."""

    def __init__(self, source: Source, viewer: Viewer) -> None:
        self._source = source
        self._viewer = viewer

    def search(self, query: str) -> Sequence[StoredMemory]:
        """Memories of the people in this turn that share words or a topic with the query."""
        wanted = terms.words(query) + terms.grams(query) + terms.topics(query)

        def find(cards: Cards) -> list[StoredMemory]:
            matches = search(cards, self._viewer.shelves(cards, query), wanted, _LIMIT)
            return [m for match in matches for m in cards.select("card = ?", match.card)]

        return [self._viewer.marked(memory) for memory in self._source.read(find)]

    def get(self, memory_id: str) -> StoredMemory | None:
        """The memory with that ID, whoever it is about."""
        memory = self._source.read(lambda cards: cards.get(encodable(memory_id)))
        return memory and self._viewer.marked(memory)
