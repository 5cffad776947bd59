"""An open guard folder: its store, its activity and the learning that joins them."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext
from datetime import date, datetime, timedelta
from pathlib import Path

from guard.activity import Activity, ChatKey
from guard.chat.keeper import Keeper
from guard.chat.learning import Learner
from guard.chat.rooms import Rooms
from guard.ledger import TokenLedger
from guard.llm import ChatModel, Embedder
from guard.memory import Store
from guard.settings import Settings


class Folder:
    """Opens the files together, and closes them together."""

    def __init__(
        self,
        path: Path,
        settings: Settings,
        now: Callable[[], datetime],
        *,
        llm: ChatModel | None,
        embedder: Embedder | None,
    ) -> None:
        self.settings, self._now = settings, now
        self._expired_on: date | None = None
        with ExitStack() as opened:
            self.store = opened.enter_context(Store(path, settings, clock=now, embedder=embedder))
            self.activity = opened.enter_context(Activity(path))
            self.ledger = TokenLedger(
                self.activity, prices=settings.tokens.prices, timezone=settings.timezone, clock=now
            )
            self._learner = None
            if llm is not None:
                self._learner = Learner(llm, self.store, self.activity, self.ledger, settings)
                opened.callback(self._learner.close)
            self.rooms = Rooms(self.activity)
            self.expire()
            self.close = opened.pop_all().close

    def keeper(self, chat: ChatKey, user: str | None) -> Keeper:
        """The folder as one exchange uses it."""
        return Keeper(self, chat, user)

    @property
    def extracts(self) -> bool:
        """Whether a model looks for facts."""
        return self._learner is not None and self.settings.learning.extract_every > 0

    def nudge(self, chat: ChatKey) -> None:
        """A chat has a new message to learn from."""
        if self._learner is not None:
            self._learner.nudge(chat)

    def flush(self, chats: Iterable[ChatKey] | None = None) -> bool:
        """Finish learning from these chats, or from all."""
        return self._learner is None or self._learner.flush(chats)

    def expire(self) -> None:
        """Apply the retention setting, once a day."""
        now = self._now()
        if self.settings.retention_days is not None and self._expired_on != now.date():
            self.activity.expire(now - timedelta(days=self.settings.retention_days))
            self._expired_on = now.date()

    def forget(self, user: str) -> int:
        """Erase a person from every file, and from the histories held in memory."""
        with self._learner.applying if self._learner else nullcontext():
            erased = self.store.forget(user=user)
        self.rooms.drop_erased()
        return erased
