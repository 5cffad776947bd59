"""The way in for a bot."""

import os
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from guard.activity import Activity, ChatKey
from guard.chat.chat import Chat
from guard.chat.exchanges import Exchanges
from guard.chat.incoming import identifier
from guard.chat.parts import Parts
from guard.chat.twins import twin
from guard.errors import GuardError
from guard.ledger import TokenLedger, in_zone
from guard.llm import ChatModel, Embedder
from guard.pipeline import Verifier
from guard.settings import Endpoint, SettingsLike, find_settings
from guard.text import forget_analyses

if TYPE_CHECKING:
    from guard.chat.folder import Folder
    from guard.memory import Store


class Guard:
    """Guards every chat of one bot. Threads may share it, and processes its folder.

    Args:
        folder: Where memories, messages, verdicts and tokens are kept. Without one, nothing is
            kept, and the checks work on what the host passes to `Chat.receive`.
        settings: By default, the folder's ``guard.toml``.
        plugins: Plugins besides those that are installed.
        llm: The model that summarises and extracts facts; by default ``[llm]`` in the settings.
        embedder: The model for semantic recall; by default ``[embedder]``.
        clock: Gives the present.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        settings: SettingsLike = None,
        *,
        plugins: Iterable[object] = (),
        llm: ChatModel | None = None,
        embedder: Embedder | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        _check_arguments(folder, llm=llm, embedder=embedder, clock=clock)
        self.folder = None if folder is None else Path(folder).expanduser()
        if settings is None and self.folder is not None:
            settings = find_settings(self.folder)
        self.verifier = Verifier(settings, plugins)
        self.settings = self.verifier.settings
        self.exchanges = Exchanges()
        self._clock = clock or (lambda: datetime.now(UTC))
        self._files = self._open(llm or self.settings.llm, embedder)
        self._activity = self._files.activity if self._files else Activity(None)
        self.ledger = self._files.ledger if self._files else self._ledger_in_memory()
        self._parts = Parts(self.verifier, self.ledger, self._now, self._files)

    @property
    def store(self) -> "Store":
        """The folder's memories."""
        return self._required_files().store

    @property
    def activity(self) -> Activity:
        """The folder's messages and verdicts."""
        return self._required_files().activity

    def private_chat(self, user: str | int, thread: str | int | None = None) -> Chat:
        """The chat with one person. Threads share their memories, but not their history."""
        thread = None if thread is None else identifier(thread, "thread")
        return Chat(self._parts, ChatKey(user=identifier(user, "user"), thread=thread))

    def group_chat(self, group: str | int) -> Chat:
        """The chat of a group."""
        return Chat(self._parts, ChatKey(group=identifier(group, "group")))

    def anonymous_chat(self) -> Chat:
        """A private chat with nobody in particular. Only its verdicts and tokens are kept."""
        return Chat(self._parts, ChatKey())

    def flush(self) -> bool:
        """Learn from every chat's last messages now. False if the model failed; nothing is lost."""
        return self._files is None or self._files.flush()

    def forget(self, *, user: str | int) -> int:
        """Erase a person from every file and from this process; return how many memories went."""
        user = identifier(user, "user")
        erased = 0
        if self._files is None:
            self._activity.forget(user)
        else:
            erased = self._files.forget(user)
        self.exchanges.forget(user)
        forget_analyses()
        return erased

    def close(self) -> None:
        """Wait for model calls that are under way, and let go of the files."""
        (self._files or self._activity).close()

    aflush = twin(flush)
    aforget = twin(forget)
    aclose = twin(close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _open(self, llm: ChatModel | None, embedder: Embedder | None) -> "Folder | None":
        if self.folder is None:
            return None
        from guard.chat.folder import Folder  # A guard without a folder loads no store.

        return Folder(self.folder, self.settings, self._now, llm=llm, embedder=embedder)

    def _ledger_in_memory(self) -> TokenLedger:
        prices, timezone = self.settings.tokens.prices, self.settings.timezone
        return TokenLedger(self._activity, prices=prices, timezone=timezone, clock=self._now)

    def _required_files(self) -> "Folder":
        if self._files is None:
            raise GuardError(
                'this Guard keeps nothing; give it a folder, as in Guard("data/guard")'
            )
        return self._files

    def _now(self) -> datetime:
        return in_zone(self._clock(), self.settings.zone)


def _check_arguments(folder: object, **functions: object) -> None:
    if not isinstance(folder, str | os.PathLike | None):
        raise GuardError(f"should be a path, not {type(folder).__name__}", field="folder")
    for name, given in functions.items():
        if not (given is None or callable(given) or isinstance(given, Endpoint)):
            raise GuardError(f"should be a function, not {type(given).__name__}", field=name)
