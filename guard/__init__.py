"""Checks a chat bot's reply before it is sent, and never rewrites it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from guard.errors import GuardError, require
from guard.history import History
from guard.pipeline import Verifier, verify_reply
from guard.records import Memory, Message, Promise
from guard.settings import Settings
from guard.turn import Signal, Turn
from guard.verdict import Evidence, Finding, Usage, Verdict

if TYPE_CHECKING:
    from guard.chat import Attempt, Chat, Draft, Exchange, Guard, Outcome, without_reasoning
    from guard.compaction import evaluate_compaction
    from guard.ledger import TokenLedger
    from guard.memory import Recall, Store, effective_weight
    from guard.memory.upkeep import Compressor, roll_up_week, weekly_letter
    from guard.signal import score_signal

__all__ = [
    "Attempt",
    "Chat",
    "Compressor",
    "Draft",
    "Evidence",
    "Exchange",
    "Finding",
    "Guard",
    "GuardError",
    "History",
    "Memory",
    "Message",
    "Outcome",
    "Promise",
    "Recall",
    "Settings",
    "Signal",
    "Store",
    "TokenLedger",
    "Turn",
    "Usage",
    "Verdict",
    "Verifier",
    "effective_weight",
    "evaluate_compaction",
    "require",
    "roll_up_week",
    "score_signal",
    "verify_reply",
    "weekly_letter",
    "without_reasoning",
]

# Loaded on first use, so that a program that only verifies pays for nothing else.
_HOMES = {
    "guard.chat": ("Attempt", "Chat", "Draft", "Exchange", "Guard", "Outcome", "without_reasoning"),
    "guard.compaction": ("evaluate_compaction",),
    "guard.ledger": ("TokenLedger",),
    "guard.memory": ("Recall", "Store", "effective_weight"),
    "guard.memory.upkeep": ("Compressor", "roll_up_week", "weekly_letter"),
    "guard.signal": ("score_signal",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'guard' has no attribute {name!r}")
