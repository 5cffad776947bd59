"""What a recall returns, and how it came about."""

from guard.memory import terms
from guard.memory.stored import StoredMemory
from guard.records import Record

_ENOUGH_WORDS = 3


class Ranks(Record):
    """Where a recalled memory stood in each arm, from 1; `None` where it did not match."""

    id: str
    keyword: int | None
    semantic: int | None
    weight: int
    score: float
    matched: bool
    """The query really is about it. It was not brought in by its weight or a stray character."""


class Trace(Record):
    """Why these memories and no others."""

    ranks: tuple[Ranks, ...] = ()
    withheld: int = 0
    """How many memories of the people in this turn the chat may not see."""
    over_budget: int = 0
    """How many were passed over for their length."""
    error: str | None = None
    """Why the embedder gave nothing, if it failed."""


class Recall(Record):
    """The memories for one turn: the form of address first, then the best first."""

    items: tuple[StoredMemory, ...] = ()
    trace: Trace = Trace()

    @property
    def ids(self) -> list[str]:
        """The IDs of `items`."""
        return [memory.id for memory in self.items]

    @property
    def matched(self) -> list[str]:
        """The IDs of those that really matched the query."""
        return [ranks.id for ranks in self.trace.ranks if ranks.matched]

    def used_in(self, reply: str) -> list[str]:
        """The IDs of those that a reply draws on: it has half of their words, or three."""
        said = set(terms.words(reply))
        used = []
        for memory in self.items:
            words = set(terms.words(memory.text)) - set(terms.words(memory.name or ""))
            if words and len(words & said) >= min(_ENOUGH_WORDS, len(words) / 2):
                used.append(memory.id)
        return used
