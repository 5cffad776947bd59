"""The loop that ties it together: receive, recall, verify, retry, record."""

from guard.chat.chat import Chat
from guard.chat.drafts import Attempt, Draft, Outcome, without_reasoning
from guard.chat.exchange import Exchange
from guard.chat.guard import Guard

__all__ = ["Attempt", "Chat", "Draft", "Exchange", "Guard", "Outcome", "without_reasoning"]
