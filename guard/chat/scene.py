"""Takes a message in, and gathers all that is known when it is to be answered."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from guard.activity import ChatKey
from guard.chat.faults import Faults
from guard.chat.incoming import Incoming
from guard.chat.parts import Parts
from guard.chat.rooms import covers
from guard.chat.wording import Tongue
from guard.history import History
from guard.ledger import in_zone
from guard.records import Memory, Message, Promise
from guard.settings import Settings
from guard.signal import score_signal
from guard.text import analyse
from guard.turn import Lookup, Signal, Spending, Turn

if TYPE_CHECKING:
    from guard.memory import Recall

_CALLED = Signal(tier="called", score=1.0, speak=True, reasons=("a private chat",))
_UNPROMPTED = Signal(tier="chatter", score=0.0, speak=True, reasons=("the bot speaks first",))
_UNSCORED = Signal(tier="chatter", score=0.0, speak=False, reasons=("it could not be scored",))


class Scene:
    """One message in its chat. Making it records the message and scores it."""

    def __init__(self, parts: Parts, chat: ChatKey, settings: Settings, given: Incoming) -> None:
        self.parts, self.chat, self.settings, self.user = parts, chat, settings, given.user
        self.faults = Faults()
        self.verdict_keeper = parts.folder.keeper(chat, given.user) if parts.folder else None
        # Strangers share one key, so nothing that is kept of one may reach the next.
        self.keeper = None if chat == ChatKey() else self.verdict_keeper
        self.recall: Recall | None = None
        self.memories: tuple[Memory, ...] | None = None
        self.promises: tuple[Promise, ...] | None = None
        self.system, self.mid_turn = given.instructions(), given.mid_turn
        self._lookup: Lookup | None = None
        self._tools_reported = True
        self._history_known = self.keeper is not None or given.history is not None
        now = parts.now()
        at = in_zone(given.at, settings.zone) if given.at else now
        # A host that gives times keeps its own time, and the reply follows on from it.
        self._ahead: timedelta = at - now
        self.message = given.message(at)
        self._repeated = False
        self._hosts = self._hosts_history(given)
        self.reads_stored_history = False
        with self.faults.contained("recording the message"):
            self._record(given, at)
        self.signal = _UNSCORED.model_copy(update={"speak": given.to_me})
        with self.faults.contained("scoring the signal"):
            self.signal = self._score(given.to_me)
        if self.keeper and self.message and not self._repeated:
            with self.faults.contained("learning from the message"):
                self.keeper.learn(self.message, to_me=self.signal.tier == "called")

    def gather(self, supplied: Turn) -> None:
        """Recall memories and promises, beside those that the host has supplied."""
        self.memories, self.promises = supplied.memories, supplied.promises
        self._tools_reported = supplied.tools_visible
        if self.keeper is not None:
            with self.faults.contained("recalling"):
                about = self.message.mentions if self.message else ()
                self.recall = self.keeper.recall(self.asked, about)
                self.memories = (*self.recall.items, *(supplied.memories or ()))
                self.promises = (*self.keeper.promises(about), *(supplied.promises or ()))
                self._lookup = self.keeper.lookup(about)

    @property
    def asked(self) -> str:
        """The words that are being answered."""
        return self.message.content if self.message else ""

    def now(self) -> datetime:
        """The present, by the host's time."""
        return self.parts.now() + self._ahead

    def history(self) -> History:
        """The conversation as it is now."""
        if self.keeper is not None and self.reads_stored_history:
            with self.faults.contained("reading the history"):
                return self.keeper.history(self.system)
        return self._hosts

    def note_sent(self, reply: Message) -> None:
        """Let later drafts of this exchange see a reply that the host's history lacks."""
        self._hosts.append(reply)

    def add(self, message: Message) -> None:
        """Bring a tool call or result into the conversation."""
        self._hosts.append(message)
        self._history_known = True
        if self.keeper is not None:
            with self.faults.contained("recording a tool's message"):
                self.keeper.add([message], at=self.now())

    def spending(self) -> Spending:
        """The day's token use beside its budget."""
        used = 0
        with self.faults.contained("reading the ledger"):
            used = self.parts.ledger.used_today()
        return Spending(used=used, budget=self.settings.tokens.daily_budget)

    def turn(self, reply: str, *, media: bool, under_way: Sequence[str]) -> Turn:
        """A draft with all that the checks can be told."""
        return Turn(
            reply=reply,
            memories=self.memories,
            history=self.history(),
            promises=self.promises,
            user=self.user,
            group=self.chat.group,
            now=self.now(),
            media=media,
            tools_visible=self._tools_reported and self._history_known,
            answering=self.message,
            under_way=tuple(under_way),
            signal=self.signal if self.message else None,
            spending=self.spending(),
            lookup=self._lookup,
        )

    def language(self, *drafts: str) -> Tongue:
        """That of the message, else of a draft, else of the conversation."""
        earlier = [m.content for m in self.history()[-10:][::-1] if is_speech(m)]
        languages = (analyse(text).language for text in (self.asked, *drafts, *earlier))
        return "zh" if next(filter(None, languages), None) == "zh" else "en"

    def _record(self, given: Incoming, at: datetime) -> None:
        if self.keeper is None:
            return
        self.keeper.history(self.system)  # The system prompt stands before the message.
        if self.message is not None:
            earlier = self.keeper.hear(self.message, given, at=at)
            self.message, self._repeated = earlier or self.message, earlier is not None
        self.keeper.add([m for m in given.since if m.tool_calls or m.role == "tool"], at=at)
        self.reads_stored_history = given.history is None or covers(
            self.keeper.history(), [*given.history, *given.since]
        )

    def _hosts_history(self, given: Incoming) -> History:
        system = [Message(role="system", content=given.system)] if given.system else []
        asked = [self.message] if self.message else []
        return History([*system, *(given.history or ()), *asked, *given.since])

    def _score(self, to_me: bool) -> Signal:
        if self.message is None:
            return _UNPROMPTED
        if self.chat.group is None:
            return _CALLED
        return score_signal(
            self.message,
            names=self.settings.names,
            to_me=to_me,
            history=self.history(),
            settings=self.settings.signal,
        )


def is_speech(message: Message) -> bool:
    """Whether a person or the bot said or showed something."""
    return message.role in ("user", "assistant") and bool(message.content or message.media)
