"""``activity.sqlite``: messages, summaries, verdicts, token rows and working memory."""

from guard.activity.activity import FILE_NAME, Activity
from guard.activity.keys import ChatKey
from guard.activity.messages import StoredMessage
from guard.activity.verdicts import Action, DayRate, StoredVerdict

__all__ = [
    "FILE_NAME",
    "Action",
    "Activity",
    "ChatKey",
    "DayRate",
    "StoredMessage",
    "StoredVerdict",
]
