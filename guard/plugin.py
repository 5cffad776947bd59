"""All that a plugin's author imports."""

from guard import claims
from guard.claims import commitments
from guard.errors import GuardError
from guard.history import History
from guard.hookspecs import hookimpl
from guard.llm import ChatModel, Completion, complete, json_in
from guard.records import Memory, Message, Promise
from guard.rules import Flag, Review, Rule, load_rules
from guard.settings import Endpoint, Section, Settings
from guard.text import (
    HAN,
    Clause,
    Hit,
    Lexicon,
    Piece,
    Text,
    Word,
    analyse,
    distress,
    fold,
    shorten,
    stem,
    values,
)
from guard.transcript import Broken, Conversation, Entry, Reader, Source
from guard.turn import Turn
from guard.verdict import Evidence, Finding, Usage, Verdict

__all__ = [
    "HAN",
    "Broken",
    "ChatModel",
    "Clause",
    "Completion",
    "Conversation",
    "Endpoint",
    "Entry",
    "Evidence",
    "Finding",
    "Flag",
    "GuardError",
    "History",
    "Hit",
    "Lexicon",
    "Memory",
    "Message",
    "Piece",
    "Promise",
    "Reader",
    "Review",
    "Rule",
    "Section",
    "Settings",
    "Source",
    "Text",
    "Turn",
    "Usage",
    "Verdict",
    "Word",
    "analyse",
    "claims",
    "commitments",
    "complete",
    "distress",
    "fold",
    "hookimpl",
    "json_in",
    "load_rules",
    "shorten",
    "stem",
    "values",
]
