"""Tells when a reply is not the bot speaking in earnest: fiction, a game, or words for others."""

import re

from guard.plugin import Text, Turn, analyse, commitments
from guard_checks.promise.lexicons import SCENES

SCENE_REACH = 12
"""How many messages back a game of pretend may have been set up."""

_STAGE_DIRECTION = re.compile(r"\*[^*\n]{1,300}\*|\([^()\n]{1,300}\)")
_QUOTATION = re.compile(r'["“「『][^"“”「」『』]+["”」』]')


def is_play(turn: Turn) -> bool:
    """Whether the user has asked for fiction or for make-believe. A persona is neither."""
    if turn.commissioned:
        return True
    if any(text.read(commitments.read_wording).has("earnest") for text in (turn.asked, turn.text)):
        return False
    recent = (turn.history or [])[-SCENE_REACH:]
    if any(_has(analyse(each.content), "role_play") for each in recent if each.role == "user"):
        return True
    acted = sum(map(len, _STAGE_DIRECTION.findall(turn.asked.folded)))
    return acted > len(turn.asked.folded) / 2


def is_fiction(turn: Turn) -> bool:
    """Whether the user has just asked for a story, and not about the promise of one."""
    asked = turn.commissioned or _has(turn.asked, "role_play")
    return asked and not _asks_about_promises(turn)


def may_be_borrowed(turn: Turn) -> bool:
    """Whether the reply may be someone else's words: all one quotation, or a text to order."""
    borrowed = _QUOTATION.fullmatch(turn.reply.strip()) or _has(turn.asked, "ghostwriting")
    return bool(borrowed) and not _asks_about_promises(turn)


def _asks_about_promises(turn: Turn) -> bool:
    return turn.asked.read(commitments.read_wording).has("recalled", "recap")


def _has(text: Text, label: str) -> bool:
    return any(hit.label == label for hit in text.hits(SCENES))
