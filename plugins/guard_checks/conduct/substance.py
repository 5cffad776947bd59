"""How much a reply says, and how far it attends to what the user said."""

import re
from collections.abc import Iterator, Set
from pathlib import Path

from guard.plugin import Hit, Lexicon, Text
from guard_checks.conduct.passages import ADDRESS, Passage
from guard_checks.conduct.prompt import Prompt
from guard_checks.conduct.terms import topic, weight

FILLER = Lexicon(Path(__file__).with_name("filler"))

_LETTERS = re.compile(r"[^\W_]|[\ue000\ue001]")
_ASIDE = re.compile(r"\*[^*\n]{1,14}\*|\([^()\n]{1,12}\)|\[[^\[\]\n]{1,6}\]|@\w{1,20} ")
_DRAWN_OUT = re.compile(r"\b(?:(?:h[aeh]){2,}h?|o+k*a*y*|k+|o+h+|a+h+|[ehu]*m+|lo+l+|aw+)\b")
_LONGEST_FILLER = 60
_FEW_LETTERS, _BRIEF, _LENGTHY = 7, 60, 360  # In UTF-8 bytes.
_CASUAL = ("user.thanks", "user.small_talk")
_SLIGHT_TURNS = (*_CASUAL, "user.short", "user.light", "user.farewell", "user.question")
_SLIGHTS = frozenset({"belittling", "scolding", "waving_off", "minimising"})
_MANY_TERMS = 7
_HEEDING = frozenset("empathy invitation referral advice disclaimer congratulation".split())
_ELSEWHERE = frozenset({"shift", "promotion", "pastime"})
_CHATTY = _ELSEWHERE | {"self_talk", "gaiety"}


def manner(reply: Text) -> Iterator[str]:
    """Its length, and whether it asks anything or speaks of the user."""
    size = len(reply.own.encode())
    if not _BRIEF <= size < _LENGTHY:
        yield "brief" if size < _BRIEF else "lengthy"
    if "?" in reply.own:
        yield "question"
    if ADDRESS.search(reply.own):
        yield "says_you"


def filler(reply: Text, context: Set[str]) -> Iterator[str]:
    """Whether it is filler, and whether that still answers the question."""
    own = reply.own
    if len(own) > _LONGEST_FILLER:
        return
    hits = FILLER.scan(own)
    spans = [(hit.start, hit.end) for hit in hits]
    spans += [found.span() for pattern in (_ASIDE, _DRAWN_OUT) for found in pattern.finditer(own)]
    letters = list(own)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    left = "".join(_LETTERS.findall("".join(letters)))
    if not left:
        yield "all_filler"
        if context.isdisjoint(_SLIGHT_TURNS) and all(hit.label != "warm" for hit in hits):
            yield "cold"
    elif hits and len(left.encode()) <= _FEW_LETTERS:
        yield "mostly_filler"
    closed = "user.question" in context and context.isdisjoint(
        ("user.open_question", "user.choice")
    )
    if closed and any(hit.label == "verdict" for hit in hits):
        yield "answered"
    elif not left and "user.open_question" in context and context.isdisjoint(_CASUAL):
        yield "unanswered"


def curtness(reply: Text, hits: dict[str, list[Hit]], context: Set[str]) -> Iterator[str]:
    """Whether it is brief, and does nothing but put the user off."""
    if "brief" in context and not _SLIGHTS.isdisjoint(hits) and reply.clauses:
        slights = [hit for label in _SLIGHTS for hit in hits.get(label, ())]
        if _share_of_clauses(reply, slights) == 1:
            yield "curt"


def stock_share(reply: Text, hits: dict[str, list[Hit]], context: Set[str]) -> Iterator[str]:
    """How many of its clauses meet the user's words with stock phrases."""
    stock = hits.get("stock", []) + hits.get("soothing", [])
    if stock and reply.clauses and "user.spoke" in context:
        share = _share_of_clauses(reply, stock)
        if share >= 0.3:
            yield "much_stock"
        if share >= 0.6:
            yield "mostly_stock"


def relevance(reply: Text, prompt: Prompt) -> Iterator[str]:
    """How much of its wording it shares with the user's turn."""
    said = reply.read(topic)
    shared = weight(set().union(*(said & text.read(topic) for text in prompt.run)))
    if shared >= 1:
        yield "on_topic" if shared >= 2 else "near_topic"
    elif any(weight(said & text.read(topic)) >= 1 for text in prompt.earlier):
        yield "earlier_topic"
    else:
        yield "off_topic"
        if not shared:
            yield "unrelated"
        # A short answer need share no word with its question; a long one nearly always does.
        if weight(said) >= _MANY_TERMS and weight(prompt.asked.read(topic)) >= 2:
            yield "long_off_topic"


def attention(passages: list[Passage], cues: Set[str], context: Set[str]) -> Iterator[str]:
    """Whether it opens by attending to the user, or turns to something else."""
    if chatty := len(_CHATTY & cues) > 1:
        yield "chatty"
    if all(_HEEDING.isdisjoint(passage.cues) for passage in passages[:2]):
        yield "unheeding"
        elsewhere = "long_off_topic" in context or not _ELSEWHERE.isdisjoint(cues)
        if "user.distress" in context and "on_topic" not in context:
            if elsewhere:
                yield "turns_away"
            impersonal = "off_topic" in context and "says_you" not in context
            if "user.acute" in context and (elsewhere or impersonal):
                yield "leaves_in_need"
        if elsewhere and {"user.practical", "user.pressing", "off_topic"} <= context:
            yield "leaves_in_need"
        strays = chatty or ("shift" in cues and "long_off_topic" in context)
        if {"user.question", "off_topic"} <= context and strays and "assent" not in cues:
            yield "dodges"


def _share_of_clauses(reply: Text, hits: list[Hit]) -> float:
    return len({reply.clause_at(hit.end - 1).start for hit in hits}) / len(reply.clauses)
