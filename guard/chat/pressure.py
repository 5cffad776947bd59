"""Measures a conversation for the compaction reminder."""

from guard.chat.wording import Tongue
from guard.compaction import GROWTH_STEP, estimate_tokens, evaluate_compaction
from guard.history import History
from guard.records import Message
from guard.settings.chat import PromptSettings


class _Sizes:
    """Running totals of tokens, so that a turn counts only its own messages."""

    def __init__(self) -> None:
        self.before = [0]
        """The conversation's tokens before each position."""
        self.last_reply = 0

    def add(self, message: Message) -> None:
        if message.role == "assistant" and not message.tool_calls:
            self.last_reply = len(self.before) - 1
        texts = [message.content, *(call.arguments for call in message.tool_calls)]
        size = 0 if message.role == "system" else sum(map(estimate_tokens, texts))
        self.before.append(self.before[-1] + size)


def reminder(
    history: History, settings: PromptSettings, *, summarized: int, fixed: str, language: Tongue
) -> str:
    """The line that is due, if any, given how many messages the summary stands in for.

    ``fixed`` is the text that no compaction shortens: the system prompt and the notes.
    """
    if settings.context_window is None:
        return ""
    sizes = history.indexed(_Sizes)

    def between(end: int) -> int:
        return max(0, sizes.before[max(0, end)] - sizes.before[summarized])

    length = len(sizes.before) - 1
    summarized, kept = min(summarized, length), settings.window + 1
    # A reminder of growth comes with the first reply after each full step, so none is stored.
    at_last_reply = between(sizes.last_reply - kept)
    due = evaluate_compaction(
        used=between(length) + estimate_tokens(fixed),
        window=settings.context_window,
        compactable=between(length - kept),
        baseline=at_last_reply - at_last_reply % GROWTH_STEP,
        language=language,
    )
    return due.text if due else ""
