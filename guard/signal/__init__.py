"""How much a group message asks for the bot."""

from guard.signal.scoring import score_signal

__all__ = ["score_signal"]
