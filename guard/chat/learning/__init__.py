"""Learning from the conversation with a model: the running summary, and facts."""

from guard.chat.learning.facts import short_of_core
from guard.chat.learning.learner import SUMMARY, Learner

__all__ = ["SUMMARY", "Learner", "short_of_core"]
