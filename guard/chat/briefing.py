"""Chooses what the model is told in a scene."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from guard.chat.pressure import reminder
from guard.chat.prompt import Prompt
from guard.chat.scene import Scene, is_speech
from guard.chat.wording import WORDING
from guard.records import Memory, Message, Promise

Source = TypeVar("Source", Memory, Promise)
Named = TypeVar("Named", Memory, Promise, Message)

_REACH = 200  # How many messages back the short window may begin.


def write_prompts(scene: Scene) -> tuple[str, str]:
    """The whole prompt, and the briefing for a host that sends its own messages."""
    history, settings, language = scene.history(), scene.settings.prompt, scene.language()
    summary, summarized = scene.keeper.summary() if scene.keeper else ("", 0)
    earlier = (m for m in history[-_REACH:][::-1] if is_speech(m) and m != scene.message)
    window = list(islice(earlier, settings.window))[::-1]
    asked = [scene.message] if scene.message else []
    people = _People(scene, [*window, *asked])
    # The store recalls promises as memories too.
    listed = {promise.id for promise in scene.promises or () if promise.id}
    memories = (m for m in scene.memories or () if not m.superseded_by and m.id not in listed)
    promises = (promise for promise in scene.promises or () if promise.status == "open")
    notes = Prompt(WORDING[language], summary, people.shown(memories), people.shown(promises))
    if settings.context_window and not scene.mid_turn:
        line = reminder(
            history,
            settings,
            summarized=summarized if scene.reads_stored_history else 0,
            fixed=scene.system + notes.render(settings.budget),
            language=language,
        )
        notes = replace(notes, reminder=line)
    message = people.named(scene.message) if scene.message else None
    whole = replace(notes, window=[people.named(m) for m in window], message=message)
    return whole.render(settings.budget), notes.render(settings.budget)


class _People:
    """In a group, every line must say whose it is, and none may be private."""

    def __init__(self, scene: Scene, messages: list[Message]) -> None:
        self._in_group = scene.chat.group is not None
        self._names = {message.user: message.name for message in messages if message.name}

    def shown(self, sources: Iterable[Source]) -> list[Source]:
        return [self.named(source) for source in sources if not (self._in_group and source.private)]

    def named(self, record: Named) -> Named:
        if not self._in_group or record.user is None:
            return record
        name = self._names.get(record.user) or record.name or record.user
        return record.model_copy(update={"name": name})
