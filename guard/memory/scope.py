"""Which memories a chat may see."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self

from guard.errors import validated
from guard.memory.cards import Cards
from guard.memory.stored import Key, State, StoredMemory, Who
from guard.settings import Settings
from guard.settings.memory import MemorySettings
from guard.text import analyse


class Shelf(NamedTuple):
    """The memories of one person, learned in one place, in one state."""

    number: int
    user: str | None
    group: str | None
    name: str | None
    shared: bool
    state: State
    size: int
    total_length: int


class _Placed(Protocol):
    @property
    def user(self) -> str | None: ...
    @property
    def group(self) -> str | None: ...
    @property
    def name(self) -> str | None: ...
    @property
    def shared(self) -> bool: ...


class Viewer(Who):
    """A chat: who is speaking, in which group if any, and who else was mentioned."""

    about: tuple[Key, ...] = ()
    settings: MemorySettings

    @classmethod
    def of(
        cls, settings: Settings, user: str | None, group: str | None, about: Iterable[str] = ()
    ) -> Self:
        """The chat that a caller names."""
        fields = {"user": user, "group": group, "about": about, "settings": settings.memory}
        return validated(cls, fields)

    def sees(self, memory: _Placed) -> bool:
        """Whether this chat may be told of a memory, or of those on a shelf."""
        if memory.shared:
            return True
        own = memory.user is not None and memory.user == self.user
        if memory.group is not None:
            if self.group is None:
                return own
            return memory.group == self.group or self.settings.share_between_groups
        if memory.user is not None:
            return own and (self.group is None or self.settings.share_private)
        # A name alone is nobody's identity, so no person's chat may claim it.
        return memory.name is None or (self.user is None and self.group is None)

    def marked(self, memory: StoredMemory) -> StoredMemory:
        """The memory with `private` set to mean that this chat may not see it."""
        hidden = not self.sees(memory)
        return memory if memory.private == hidden else memory.model_copy(update={"private": hidden})

    def shelves(self, cards: Cards, text: str = "") -> list[Shelf]:
        """All the shelves of the people in this turn, and those of no one's that the chat sees."""
        people = {self.user, *self.about, *self._named_in(cards, text)} - {None}
        personal = [shelf for user in people for shelf in shelves_where(cards, "user = ?", user)]
        common = shelves_where(
            cards,
            "user IS NULL AND (grp IS NULL OR grp = ? OR shared OR ?)",
            self.group,
            self.settings.share_between_groups,
        )
        return personal + [shelf for shelf in common if self.sees(shelf)]

    def _named_in(self, cards: Cards, text: str) -> set[str]:
        """The people whom a text calls by a name under which this chat knows them."""
        rows = cards.db.execute(
            """SELECT user, folded_name FROM shelves WHERE grp = :grp AND instr(:q, folded_name)
            UNION SELECT user, folded_name FROM shelves WHERE shared AND instr(:q, folded_name)""",
            {"grp": self.group, "q": analyse(text).folded},
        )
        return {user for user, name in rows if user is not None and _calls(text, name)}


def shelves_where(cards: Cards, condition: str, *parameters: object) -> list[Shelf]:
    """The shelves for which a condition holds."""
    columns = "shelf, user, grp, name, shared, state, size, total_length"
    rows = cards.db.execute(f"SELECT {columns} FROM shelves WHERE {condition}", parameters)
    return [Shelf(*row) for row in rows]


def _calls(text: str, name: str) -> bool:
    """Whether a name stands by itself: no Al in "also", and no 明 in 明天."""
    if len(name) == 1:
        return any(word.text == name for word in analyse(text).words)
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", analyse(text).folded))
