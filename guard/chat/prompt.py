"""Lays out the block for the model, within a budget. People's words stay inside quotation marks."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from guard.chat.wording import Wording
from guard.records import Memory, Message, Promise
from guard.text import printable, shorten

_LONGEST_NAME = 32
_LONGEST_LINE = 500


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the model is told for one message."""

    words: Wording
    summary: str
    memories: Sequence[Memory]
    promises: Sequence[Promise]
    window: Sequence[Message] = ()
    message: Message | None = None
    reminder: str = ""

    def render(self, budget: int) -> str:
        """The message gets room first, then promises, memories, the summary and the window."""
        words = self.words
        page = _Page(budget)
        reminder = page.take("", [self.reminder] if self.reminder else [])
        noted = self.summary or self.memories or self.promises
        how_to_use = page.take("", [words.how_to_use] if noted else [])
        asked = [self._said(self.message, page.room * 2 // 3)] if self.message else []
        message = page.take(words.message, asked)
        promises = page.take(words.promises, map(self._promise, self.promises), share=1 / 3)
        memories = page.take(words.memories, map(self._memory, self.memories), share=2 / 3)
        summary = page.take(
            words.summary, [_quoted(self.summary, page.room // 2)] * bool(self.summary)
        )
        newest_first = (self._said(earlier, _LONGEST_LINE) for earlier in reversed(self.window))
        window = page.take(words.window, newest_first)
        window[1:] = window[:0:-1]
        sections = (summary, memories, promises, how_to_use, window, message, reminder)
        return "\n\n".join("\n".join(lines) for lines in sections if lines)

    def _memory(self, memory: Memory) -> str:
        return f"- {_label(memory)}{_quoted(memory.text, _LONGEST_LINE)}"

    def _promise(self, promise: Promise) -> str:
        notes = [self.words.promised_by[promise.by]]
        if isinstance(promise.due, datetime):
            notes.append(f"{self.words.due} {promise.due:%Y-%m-%d %H:%M}")
        elif promise.due:
            notes.append(f"{self.words.due} {_quoted(promise.due, _LONGEST_NAME)}")
        return f"- {_label(promise)}{_quoted(promise.text, _LONGEST_LINE)} ({', '.join(notes)})"

    def _said(self, message: Message, limit: int) -> str:
        if message.role == "assistant":
            speaker = self.words.bot
        else:
            speaker = _quoted(message.name, _LONGEST_NAME) if message.name else self.words.person
        when = f"{message.at:%Y-%m-%d %H:%M} " if message.at else ""
        head = f"{when}{speaker}{' ' + self.words.media if message.media else ''}: "
        return head + _quoted(message.content, limit - len(head))


class _Page:
    """Hands out the characters of a budget."""

    def __init__(self, budget: int) -> None:
        self.room = budget

    def take(self, heading: str, lines: Iterable[str], share: float = 1.0) -> list[str]:
        """The heading and those lines that fit in a share of what is left, or nothing."""
        taken, spent = [], len(heading) + 2
        for line in lines:
            if spent + len(line) + 1 <= self.room * share:
                taken.append(line)
                spent += len(line) + 1
        if not taken:
            return []
        self.room -= spent
        return [heading, *taken] if heading else taken


def _label(record: Memory | Promise) -> str:
    identifier = f"[{shorten(record.id, 64)}] " if record.id else ""
    return identifier + (f"{_quoted(record.name, _LONGEST_NAME)}: " if record.name else "")


def _quoted(text: str, limit: int) -> str:
    """One line, as a JSON string. What is too long loses its middle."""
    line = printable(json.dumps(text, ensure_ascii=False))
    keep = len(text)
    while len(line) > limit and keep > 1:
        keep = min(keep - 1, keep * limit // len(line))
        ends = f"{text[: keep - keep // 2]}…{text[len(text) - keep // 2 :]}" if keep > 0 else "…"
        line = printable(json.dumps(ends, ensure_ascii=False))
    return line
