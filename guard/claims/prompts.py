"""What a user's message means for the claims around it."""

from functools import lru_cache
from pathlib import Path
from typing import Literal

from guard.text import Lexicon, Text, fold

Request = Literal["fiction", "quiz", "other"]

_PROMPTS = Lexicon(Path(__file__).with_name("prompts"))
_OPENING = 14
_NO_ASSENT = ("对了", "对于", "对不", "对象", "对方", "right now")


def request_in(message: Text) -> Request:
    """Whether it asks for something made up, or for what the bot knows of its writer."""
    labels = {hit.label for hit in message.hits(_PROMPTS)}
    if "fiction" in labels or (message.commissions and "biography" not in labels):
        return "fiction"
    return "quiz" if "quiz" in labels else "other"


def assents(message: str) -> bool:
    """Whether a message opens with a yes, and so vouches for what it answers."""
    return "assent" in _opening_labels(message[:_OPENING])


def echoes(message: str) -> bool:
    """Whether a message opens with "me too", and so takes the last speaker's words as its own."""
    return "likewise" in _opening_labels(message[:_OPENING])


@lru_cache(maxsize=1024)
def _opening_labels(opening: str) -> set[str]:
    folded = fold(opening)
    if folded.startswith(_NO_ASSENT):
        return set()
    return {hit.label for hit in _PROMPTS.scan(folded) if hit.start == 0}
