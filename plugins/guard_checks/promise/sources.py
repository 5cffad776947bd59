"""Every commitment that is known in a turn, gathered only when the reply gives cause."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from guard.plugin import Clause, History, Memory, Promise, Text, Turn, analyse, commitments, fold
from guard_checks.promise import conversation
from guard_checks.promise.entries import Entry
from guard_checks.promise.lexicons import FRAMING
from guard_checks.promise.parties import Party, named_in
from guard_checks.promise.shortlist import shortlist

_COMPANY = 200  # How many messages back a speaker's name is still recognised.


def _spellings(text: Text) -> set[str]:
    return commitments.spellings(text.read(commitments.whole_gist))


class Sources:
    """The promise list, memories, the store and the conversation of one turn."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        remembered = (memory for memory in turn.memories or () if memory.kind == "promise")
        self.listed = shortlist([*(turn.promises or ()), *remembered], turn)
        self._spoken: dict[tuple[commitments.Gist, bool], list[Entry]] = {}

    @cached_property
    def history(self) -> History:
        """The conversation, empty if it is not known."""
        return self.turn.history or History()

    @cached_property
    def names(self) -> dict[str, str | None]:
        """The folded name of each person who is present or has a promise, and their ID."""
        speakers = (m for m in islice(reversed(self.history), _COMPANY) if m.role == "user")
        people = ((fold(each.name or "").strip(), each.user) for each in (*self.listed, *speakers))
        return {name: user for name, user in people if name}

    @cached_property
    def on_record(self) -> list[Entry]:
        """What the list and the memories of the kind promise hold."""
        ids = {promise.id for promise in self.turn.promises or ()} - {None}
        return [
            self._entry(record)
            for record in self.listed
            if isinstance(record, Promise) or record.id not in ids
        ]

    @cached_property
    def asked(self) -> commitments.Gist:
        """What the message that is being answered is about."""
        return self.turn.asked.read(commitments.whole_gist).without(self.names)

    @property
    def asking(self) -> commitments.Wording:
        """What that message does about commitments."""
        return self.turn.asked.read(commitments.read_wording)

    @property
    def are_touched_on(self) -> bool:
        """Whether the reply, or the message that it answers, may speak of anything on record."""
        said = self.turn.text.read(commitments.tokens) | self.turn.asked.read(commitments.tokens)
        spelt = (analyse(record.text).read(_spellings) for record in self.listed)
        return any(not each or not said.isdisjoint(each) for each in spelt) or self.asking.has(
            "recap"
        )

    def resolved(self, party: Party, clause: Clause) -> Party:
        """A party with the name of whoever "you" is: the one addressed, or the one answered."""
        if party.side != "user" or party.name:
            return party
        sentence = self.turn.text.sentences[clause.sentence].own
        addressed = [
            name
            for name in named_in(sentence, self.names)
            if re.search(rf"(?:^|[,@ ]|恭喜){re.escape(name)} ?(?:[,:.!?。你您]|you|$)", sentence)
        ]
        if addressed:
            return Party("user", addressed[0])
        asker = self.turn.asking
        if self.turn.user is not None:
            return Party("user", self._name_of(self.turn.user))
        return Party("user", fold(asker.name) if asker and asker.name else None)

    def spoken(self, gist: commitments.Gist, *, only_firm: bool) -> list[Entry]:
        """The commitments in the conversation that may bear on a gist."""
        if (gist, only_firm) not in self._spoken:
            history, wanted = self.history, commitments.spellings(gist)
            self._spoken[gist, only_firm] = [
                entry
                for position in conversation.candidates(history, gist)
                for entry in conversation.entries_at(history, position, wanted, only_firm=only_firm)
            ]
        return self._spoken[gist, only_firm]

    def entries(self, gist: commitments.Gist, *, only_firm: bool) -> list[Entry]:
        """All that is on record, and whatever else may bear on a gist."""
        found = self.on_record + self.spoken(gist, only_firm=only_firm)
        others = (memory for memory in self.turn.memories or () if memory.kind != "promise")
        return found if only_firm else found + self._pledging(others)

    def stored(self, words: str) -> list[Entry]:
        """The commitments in the store that were not recalled, and that this chat may see."""
        found = self.turn.lookup.search(words) if self.turn.lookup else ()
        return self._pledging(memory for memory in found if not memory.private)

    def current(self, entry: Entry) -> Entry:
        """An entry as the conversation has left it."""
        return conversation.brought_up_to_date(entry, self.history)

    def _pledging(self, memories: Iterable[Memory]) -> list[Entry]:
        return [
            self._entry(memory)
            for memory in memories
            if memory.kind == "promise"
            or analyse(memory.text).read(commitments.read_wording).pledges
        ]

    def _entry(self, record: Promise | Memory) -> Entry:
        text = analyse(record.text)
        gist = text.read(commitments.whole_gist).without(self.names)
        named = [name for name in self.names if text.folded.startswith(name)]
        name = max(named, key=len, default=None) or self._name_of(record.user, record.name)
        if isinstance(record, Promise):
            if record.due is not None:
                due = record.due if isinstance(record.due, str) else f"{record.due:%Y-%m-%d %H:%M}"
                gist = gist.with_values(
                    analyse(due.removesuffix(" 00:00")).read(commitments.whole_gist)
                )
            return Entry(record, gist, Party(record.by, name), record.status)
        party, labels = Party(), FRAMING.labels(text.folded)
        if "by_bot" in labels:
            party = Party("assistant")
        elif (named or "by_user" in labels) and "bot" not in labels:
            party = Party("user", name)
        status = "cancelled" if record.superseded_by else "open"
        return Entry(record, gist, party, status, firm=record.kind == "promise")

    def _name_of(self, user: str | None, name: str | None = None) -> str | None:
        """What a person is called in this chat. The ID decides, since nicknames change."""
        known = [each for each, owner in self.names.items() if user is not None and owner == user]
        return known[-1] if known else (fold(name).strip() if name else None)
