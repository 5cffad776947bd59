"""Who is being answered, which no agent framework knows by itself."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from typing import Any

from guard import Chat, Guard, GuardError

_current: ContextVar["Speaker | None"] = ContextVar("speaker", default=None)


@dataclass(frozen=True, slots=True)
class Speaker:
    """The person whom a run answers, where they spoke, and what the caller knows about them."""

    user: str | int | None = None
    """Their ID. With neither this nor `group`, nothing is recalled or remembered."""
    _: KW_ONLY
    name: str | None = None
    group: str | int | None = None
    thread: str | int | None = None
    """One of their private conversations. Threads share memories, but not history."""
    memories: Sequence[Any] | Mapping[str, Any] | None = None
    """The caller's own, such as the result of a mem0 search. `None` is unknown."""
    promises: Sequence[Any] | None = None

    @contextmanager
    def speaking(self) -> Iterator[None]:
        """Make this the speaker of the runs that start here, in this thread or task alone."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


def find_speaker(context: object = None) -> Speaker:
    """A run's context if that is a speaker, else its ``speaker``, else whoever is `speaking`."""
    if isinstance(context, Speaker):
        return context
    fields = context if isinstance(context, Mapping) else {}
    held = fields.get("speaker", getattr(context, "speaker", None))
    return held if isinstance(held, Speaker) else _current.get() or Speaker()


def chat_of(bot: Guard, speaker: Speaker) -> Chat:
    """The chat in which they spoke."""
    if speaker.group is not None:
        return bot.group_chat(speaker.group)
    if speaker.user is not None:
        return bot.private_chat(speaker.user, speaker.thread)
    return bot.anonymous_chat()


def checked(bot: object) -> Guard:
    """Catch a wrong first argument where the hook is made, not in the middle of a chat."""
    if not isinstance(bot, Guard):
        raise GuardError(f"should be a Guard, not {type(bot).__name__}", field="bot")
    return bot
