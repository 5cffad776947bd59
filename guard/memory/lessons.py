"""Lessons: what was done, in what situation, how it went, and what that taught."""

import re
from typing import Any

from guard.errors import validated
from guard.memory.admission import admit, dated, draft
from guard.memory.fusion import Request
from guard.memory.listing import Page, Selection, list_memories
from guard.memory.recaller import Recaller
from guard.memory.scope import Viewer
from guard.memory.source import Source
from guard.memory.stored import Lesson, Outcome, StoredMemory
from guard.text import HAN

Memories = list[StoredMemory]

_ENGLISH = {"positive": "it went well", "negative": "it went badly", "neutral": ""}
_CHINESE = {"positive": "结果不错", "negative": "结果不好", "neutral": ""}


class Lessons:
    """``store.lessons``. Each is a memory with a `lesson`, so `store.recall` finds it too."""

    def __init__(self, source: Source, recaller: Recaller) -> None:
        self._source = source
        self._recaller = recaller

    def add(
        self,
        action: str,
        *,
        context: str = "",
        outcome: Outcome = "neutral",
        insight: str = "",
        **details: Any,
    ) -> StoredMemory:
        """Record a lesson. ``details`` are those of `Store.add`."""
        parts = {"action": action, "context": context, "outcome": outcome, "insight": insight}
        lesson = validated(Lesson, parts)
        new = draft(self._source.calendar, in_words(lesson), details, lesson=lesson)
        return self._source.write(lambda edit: admit(edit, dated(edit.cards, new)).memory)

    def recall(
        self, query: str, *, user: str | None = None, group: str | None = None, limit: int = 5
    ) -> Memories:
        """The lessons that match a query, of those that a chat may see."""
        request = validated(Request, {"query": query, "limit": limit, "family": "lesson"})
        recall = self._recaller.recall(Viewer.of(self._source.settings, user, group), request)
        ranked = zip(recall.items, recall.trace.ranks, strict=True)
        return [memory for memory, ranks in ranked if ranks.keyword or ranks.semantic]

    def list(
        self, *, user: str | None = None, group: str | None = None, limit: int | None = None
    ) -> Memories:
        """The lessons on record, oldest first."""
        selection = validated(Selection, {"user": user, "group": group})
        condition = selection.condition(self._source.calendar).also("family = 'lesson'")
        page = validated(Page, {"limit": limit})
        return self._source.read(lambda cards: list_memories(cards, condition, page))


def in_words(lesson: Lesson) -> str:
    """A lesson as one line, in its own language."""
    if re.search(f"[{HAN}]", lesson.action + lesson.insight):
        forms, outcome = ("（{}）", "，{}", "。经验：{}"), _CHINESE[lesson.outcome]
    else:
        forms, outcome = (" ({})", "; {}", ". Lesson: {}"), _ENGLISH[lesson.outcome]
    parts = zip(forms, (lesson.context, outcome, lesson.insight), strict=True)
    return lesson.action + "".join(form.format(part) for form, part in parts if part)
