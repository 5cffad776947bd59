"""All that one exchange reads from a folder and writes to it."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from guard import claims
from guard.activity import Action, ChatKey
from guard.chat.incoming import Incoming
from guard.chat.learning import SUMMARY, short_of_core
from guard.history import History
from guard.memory import Recall
from guard.records import Memory, Message, Promise
from guard.text import Span
from guard.turn import Lookup, Turn
from guard.verdict import Evidence, Verdict

if TYPE_CHECKING:
    from guard.chat.folder import Folder

Owned = TypeVar("Owned", bound=Memory | Promise | Evidence)

_LONGEST_OWN_WORDS = 2000  # A longer message is pasted text, and its "I" may be anyone.
_TURN_REACH = 200  # How many messages back, in a busy group, the present turn may have begun.


class Keeper:
    """A folder, bound to a chat and to the person who is being answered."""

    def __init__(self, folder: "Folder", chat: ChatKey, user: str | None) -> None:
        self._folder, self._store, self._activity = folder, folder.store, folder.activity
        self._chat, self._user = chat, user
        self._scope: dict[str, Any] = {"user": user, "group": chat.group}
        self._erasures: int | None = None
        """Their count when the message came in."""

    def history(self, system: str = "") -> History:
        """The chat's whole history as it is now."""
        return self._folder.rooms.enter(self._chat).history(system)

    def summary(self) -> tuple[str, int]:
        """The running summary, and how many messages of the history it stands in for."""
        progress = self._activity.messages.progress(self._chat, SUMMARY)
        room = self._folder.rooms.enter(self._chat)
        return progress.text, room.position(progress.message)

    def hear(self, message: Message, given: Incoming, *, at: datetime) -> Message | None:
        """Record a person's message. If it is on record already, return that record instead."""
        self._folder.expire()
        turn = self._this_turn() if given.mid_turn or given.may_be_resent else []
        same_turn = given.mid_turn or len(turn) == 1
        earlier = turn[0] if same_turn and turn and turn[0].content == message.content else None
        if earlier is None:
            added = self._activity.messages.add(self._chat, message, user=self._user, at=at)
            earlier = None if added else self._by_id(message)
        self._erasures = self._activity.erasures()
        self._folder.nudge(self._chat)
        return earlier

    def learn(self, message: Message, *, to_me: bool) -> None:
        """Count the day as active, and take down what a message to the bot says outright."""
        self._store.mark_active(**self._scope)
        if not to_me or self._user is None or len(message.content) > _LONGEST_OWN_WORDS:
            return
        learning = self._folder.settings.learning
        origin = {**self._scope, "name": message.name, "at": message.at, "message_id": message.id}
        if learning.promises:
            self._store.promises.observe(message.content, speaker="user", **origin)
        if learning.self_statements and not self._folder.extracts:
            for statement in claims.self_statements(message.content):
                self._store.add(statement.text, kind=short_of_core(statement.kind), **origin)

    def recall(self, query: str, about: Sequence[str]) -> Recall:
        """The memories for a message. Those that really matched count as hits."""
        prompt = self._folder.settings.prompt
        recall = self._store.recall(
            query, **self._scope, about=about, limit=prompt.memories, char_budget=prompt.budget // 4
        )
        self._store.mark_hits(recall.matched)
        return recall

    def promises(self, about: Sequence[str]) -> Sequence[Promise]:
        """The promises that this chat may see."""
        return self._store.promises.for_chat(**self._scope, about=about)

    def lookup(self, about: Sequence[str]) -> Lookup:
        """The checks' view into the store."""
        return self._store.lookup(**self._scope, about=about)

    def add(self, messages: Sequence[Message], *, at: datetime) -> None:
        """Record those of this turn's tool calls and results that are not on record yet."""
        if messages and not self.forgotten():
            known = set(map(_identity, self._this_turn()))
            for message in messages:
                if message.role != "system" and _identity(message) not in known:
                    dated = message.model_copy(update={"at": message.at or at})
                    self._activity.messages.add(self._chat, dated, user=self._user, at=at)

    def judged(self, turn: Turn, verdict: Verdict, **details: Any) -> int | None:
        """Record a verdict, and return its ID."""
        cited = tuple(source for finding in verdict.findings for source in finding.evidence)
        if self.forgotten() or self._surely_kept(cited) != cited:
            return None
        sources = {"memories": turn.memories, "promises": turn.promises}
        kept = {name: held and self._surely_kept(held) for name, held in sources.items()}
        return self._activity.verdicts.add(
            self._chat, turn.model_copy(update=kept), verdict, **details
        )

    def conclude(self, verdict_id: int, action: Action) -> None:
        """Record what became of a draft."""
        self._activity.verdicts.conclude(verdict_id, action)

    def said(self, reply: Message, *, at: datetime, recalled: Sequence[Memory]) -> None:
        """Record what the bot sent."""
        if not self.forgotten():
            kept = self._surely_kept(recalled)
            self._activity.messages.add(self._chat, reply, user=self._user, at=at, recalled=kept)
            self._folder.nudge(self._chat)

    def account(
        self, reply: Message, *, name: str | None, recall: Recall | None, faulty: Sequence[Span]
    ) -> None:
        """Count the memories that a reply used, and record its commitments, but no faulty one."""
        if self.forgotten():
            return
        if recall is not None:
            self._store.mark_hits(recall.used_in(reply.content))
        if self._folder.settings.learning.promises:
            origin = {**self._scope, "name": name, "at": reply.at, "message_id": reply.id}
            self._store.promises.observe(reply.content, speaker="assistant", skip=faulty, **origin)

    def forgotten(self) -> bool:
        """Whether the person has been erased, by any process, since this exchange began."""
        if self._user is None or not self._erased_since():
            return False
        return not self._activity.messages.knows(self._chat, self._user)

    def _erased_since(self) -> bool:
        return self._erasures not in (None, self._activity.erasures())

    def _surely_kept(self, records: Sequence[Owned]) -> Sequence[Owned]:
        """After an erasure, what this exchange holds about other people may be what was erased."""
        if not self._erased_since():
            return records
        return tuple(r for r in records if r.user in (None, self._user) and not self._is_gone(r))

    def _is_gone(self, record: Memory | Promise | Evidence) -> bool:
        """A roll-up is about nobody, and is erased with anybody whom it quotes."""
        is_message = isinstance(record, Evidence) and record.kind == "message"
        if is_message or record.user is not None or record.id is None:
            return False
        return self._store.get(record.id) is None

    def _this_turn(self) -> list[Message]:
        """The person's latest message and all that has followed it."""
        recent = [m for m in self.history()[-_TURN_REACH:] if m.role != "system"]
        theirs = [n for n, m in enumerate(recent) if m.role == "user" and m.user == self._user]
        return recent[theirs[-1] :] if theirs else []

    def _by_id(self, message: Message) -> Message:
        recent = islice(reversed(self.history()), _TURN_REACH)
        return next((m for m in recent if (m.id, m.user) == (message.id, message.user)), message)


def _identity(message: Message) -> tuple[object, ...]:
    """Hosts reformat a call's arguments and the text beside it, but they keep its ID."""
    ids = tuple(call.id for call in message.tool_calls if call.id)
    return ids or (message.role, message.content, message.tool_call_id, message.tool_calls)
