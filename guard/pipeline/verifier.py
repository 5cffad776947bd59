"""The public way in: `verify_reply` and `Verifier`."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any

from guard.errors import validated
from guard.pipeline.hearing import Hearing
from guard.pipeline.registry import Registry
from guard.records import Memory, Message, Promise
from guard.rules import Rule
from guard.settings import SettingsLike, as_settings
from guard.turn import Turn
from guard.verdict import Verdict

Memories = Sequence[Memory | Mapping[str, Any] | str] | Mapping[str, Any]
Messages = Sequence[Message | Mapping[str, Any]]
Promises = Sequence[Promise | Mapping[str, Any] | str]


class Verifier:
    """Checks replies under one set of settings and plugins. Safe to share between threads."""

    def __init__(
        self, settings: SettingsLike = None, plugins: Iterable[object] = (), discover: bool = True
    ) -> None:
        self._registry = Registry(plugins, discover=discover)
        self.settings = self._registry.bind(as_settings(settings))

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Every declared rule, grouped by check."""
        return self._registry.declared

    def verify(
        self,
        reply: str,
        *,
        memories: Memories | None = None,
        history: Messages | None = None,
        promises: Promises | None = None,
        recalled_ids: Sequence[str] | None = None,
        user: str | None = None,
        group: str | None = None,
        now: datetime | str | None = None,
    ) -> Verdict:
        """Check a reply; see `verify_reply` for the arguments."""
        sources = {"memories": memories, "history": history, "promises": promises}
        setting = {"recalled_ids": recalled_ids, "user": user, "group": group, "now": now}
        return self.verify_turn(validated(Turn, {"reply": reply, **sources, **setting}))

    async def averify(self, reply: str, **known: Any) -> Verdict:
        """`verify` on a worker thread, so that a slow plugin never holds up the event loop."""
        import asyncio

        return await asyncio.to_thread(self.verify, reply, **known)

    def verify_turn(self, turn: Turn) -> Verdict:
        """Check a whole `Turn`, which can also carry the signal, the spending and a look-up."""
        return Hearing(self._registry, self.settings, turn).run()


def verify_reply(
    reply: str,
    *,
    memories: Memories | None = None,
    history: Messages | None = None,
    promises: Promises | None = None,
    recalled_ids: Sequence[str] | None = None,
    user: str | None = None,
    group: str | None = None,
    now: datetime | str | None = None,
) -> Verdict:
    """Check a reply with the default settings. It reads no setting, clock or network.

    `None` means unknown and ``[]`` means none: a claim without a source blocks only when the
    sources are known.

    Args:
        reply: What the bot is about to send.
        memories: What was recalled this turn: `Memory` objects, dicts, mem0 rows or strings.
        history: The conversation so far, oldest first, as chat-completions messages.
        promises: The commitments on record.
        recalled_ids: IDs that were recalled besides those in ``memories``.
        user: The ID of the person who is being answered.
        group: The ID of the group that will see the reply.
        now: The present, against which "tomorrow" is read.

    Raises:
        GuardError: An argument is wrong; the message names it.
    """
    return _default_verifier().verify(
        reply,
        memories=memories,
        history=history,
        promises=promises,
        recalled_ids=recalled_ids,
        user=user,
        group=group,
        now=now,
    )


@cache
def _default_verifier() -> Verifier:
    return Verifier()
