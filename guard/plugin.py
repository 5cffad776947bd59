"""All that a plugin's author imports.

``claims``, ``commitments``, ``distress`` and ``values`` are the readers behind the bundled checks.
They can be imported from here, but are not in ``__all__``: they change as those checks improve.
"""

from guard import claims as claims
from guard.claims import commitments as commitments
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
    fold,
    shorten,
    stem,
)
from guard.text import distress as distress
from guard.text import values as values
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
    "complete",
    "fold",
    "hookimpl",
    "json_in",
    "load_rules",
    "shorten",
    "stem",
]
