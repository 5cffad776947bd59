"""How much a note or a memory is worth keeping."""

import re
from pathlib import Path
from typing import Literal

from guard.text import Lexicon, Text

CUES = Lexicon(Path(__file__).with_name("cues"))

Grade = Literal["high", "medium", "low"]

STALE_AFTER_DAYS = 90
PARTS = {
    "situation": "情境",
    "judgement": "判断",
    "consequence": "后果",
    "correction": "修正",
}
"""The four parts of a case, with their Chinese labels."""

_LABEL = re.compile(r"情境|判断|后果|修正|\b(?:situation|judge?ment|consequence|correction)\b")
_BRIEF = 1000
_DENSE = 500  # One insight word in this many characters earns the full share.


def part_named(label: str) -> str:
    """The part of a case that a folded label names, in either language."""
    return next(part for part, chinese in PARTS.items() if label[:4] in (chinese, part[:4]))


def value_of(text: Text, idle_days: float) -> float:
    """From 0 to 1: recency 0.3, the structure of a case 0.4, insight 0.2, brevity 0.1."""
    recency = min(1.0, max(0.0, 1 - idle_days / STALE_AFTER_DAYS))
    structure = len(set(map(part_named, _LABEL.findall(text.prose)))) / len(PARTS)
    insights = sum(hit.label == "insight" for hit in text.hits(CUES))
    density = min(1.0, insights * _DENSE / max(1, len(text.raw)))
    return round(
        0.3 * recency + 0.4 * structure + 0.2 * density + 0.1 * (len(text.raw) < _BRIEF), 3
    )


def grade_of(value: float) -> Grade:
    """High above 0.7, low below 0.4."""
    return "high" if value > 0.7 else "low" if value < 0.4 else "medium"
