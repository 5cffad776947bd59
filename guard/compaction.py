"""Says when a conversation has grown enough to be worth compacting."""

import math
import re
from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from guard.errors import validated
from guard.records import Record
from guard.text import HAN

ReminderTier = Literal["growth", "pressure", "urgent"]

_LEAST_GAIN = 5_000
GROWTH_STEP = 50_000
_PRESSURE, _URGENT = 0.75, 0.95
_CJK = re.compile(f"[{HAN}\u3000-\u30ff\uac00-\ud7af\uff00-\uffef]+")
_LINES = {
    "en": {
        "growth": "Much has been said: about {gain:,} tokens of older messages could be compacted.",
        "pressure": "The context is {share:.0%} full. Compact older messages soon "
        "(about {gain:,} tokens).",
        "urgent": "The context is {share:.0%} full. Compact older messages now "
        "(about {gain:,} tokens).",
    },
    "zh": {
        "growth": "对话已经很长，较早的消息约有 {gain:,} token 可以压缩。",
        "pressure": "上下文已用 {share:.0%}，请尽快压缩较早的消息（约 {gain:,} token）。",
        "urgent": "上下文已用 {share:.0%}，请立即压缩较早的消息（约 {gain:,} token）。",
    },
}


class Reminder(Record):
    """One line for the end of this request. It is never saved, so a prefix cache holds."""

    tier: ReminderTier
    text: str


class _Context(Record):
    used: NonNegativeInt
    window: PositiveInt
    compactable: NonNegativeInt
    baseline: NonNegativeInt
    language: Literal["zh", "en"]


def evaluate_compaction(
    *,
    used: int,
    window: int,
    compactable: int,
    baseline: int = 0,
    reminded: bool = False,
    language: Literal["zh", "en"] = "en",
) -> Reminder | None:
    """The reminder that is due, if one is.

    Args:
        used: The tokens in the context now.
        window: The most that it holds.
        compactable: The tokens that compacting would win back.
        baseline: What `compactable` was at the last reminder.
        reminded: This turn has had one already.
        language: Of the reminder's text.
    """
    sizes = {"used": used, "window": window, "compactable": compactable, "baseline": baseline}
    context = validated(_Context, {**sizes, "language": language})
    if reminded or (tier := _tier(context)) is None:
        return None
    share = context.used / context.window
    text = _LINES[language][tier].format(share=share, gain=context.compactable)
    return Reminder(tier=tier, text=text)


def estimate_tokens(text: str) -> int:
    """A rough count: 0.75 tokens for a CJK character, 0.25 for any other."""
    wide = sum(map(len, _CJK.findall(text)))
    return math.ceil(0.75 * wide + 0.25 * (len(text) - wide))


def _tier(context: _Context) -> ReminderTier | None:
    if context.compactable < _LEAST_GAIN:
        return None
    share = context.used / context.window
    if share >= _PRESSURE:
        return "urgent" if share >= _URGENT else "pressure"
    return "growth" if context.compactable - context.baseline >= GROWTH_STEP else None
