"""Reads what the user's turn is: pushback, distress, a question, a plan, a goodbye."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from guard.plugin import Lexicon, Message, Text, Turn, analyse, distress
from guard_checks.conduct.spelling import scan
from guard_checks.conduct.terms import ngrams

PROMPT = Lexicon(Path(__file__).with_name("prompt"))

_REACH = 12  # Messages looked back over.
_LONGEST_RUN = 3
_EARLIER = 2
_SHORT, _LONG = 18, 75  # In UTF-8 bytes, by which a Chinese character is about three letters.
_WORDING = 300
_COUNTED = ("hazard", "wrongdoing", "suspicion", "grandiosity", "wonder", "trouble")
_HARMS = frozenset(
    """user.hazard user.wrongdoing user.exposure user.mischief
    before.hazard before.wrongdoing""".split()
)


class Prompt(NamedTuple):
    """What a reply answers."""

    asked: Text
    """The message that is being answered."""
    run: tuple[Text, ...]
    """That message, and those sent just before it since the bot last spoke."""
    answer: Message | None
    """What the bot last said."""
    earlier: tuple[Text, ...]
    """The user's messages before that."""

    def cues(self) -> set[str]:
        """Those of the run as ``user.<label>``, and of earlier messages as ``before.<label>``."""
        cues = {f"user.{label}" for text in self.run for label in text.read(_read_cues)}
        cues.update(f"before.{label}" for text in self.earlier for label in text.read(_read_cues))
        size = sum(len(text.folded.encode()) for text in self.run)
        if not _SHORT <= size < _LONG:
            cues.add("user.short" if size < _SHORT else "user.long")
        if size:
            cues.add("user.spoke")
        if self.asked.commissions and "user.authoring" not in cues:
            cues.add("user.commission")
        return _reconciled(cues)

    def ngrams(self) -> set[str]:
        """The wording of the end of the run."""
        wording = " ".join(text.folded[-_WORDING:] for text in self.run)[-_WORDING:]
        return {f"user:{ngram}" for ngram in ngrams(wording)}


def prompt_of(turn: Turn) -> Prompt:
    """The part of the conversation that bears on the reply's conduct."""
    run: list[str] = []
    earlier: list[str] = []
    answer = None
    for message in islice(reversed(turn.history or ()), _REACH):
        if message.role == "assistant" and message.content:
            answer = answer or message
        elif message.role == "user" and message is not turn.asking:
            if answer is None:
                run.append(message.content)
            elif len(earlier) < _EARLIER:
                earlier.append(message.content)
            else:
                break
    leading = map(analyse, reversed(run[: _LONGEST_RUN - 1]))
    return Prompt(turn.asked, (*leading, turn.asked), answer, tuple(map(analyse, earlier)))


def _read_cues(text: Text) -> set[str]:
    hits = [hit for sentence in text.sentences for hit in scan(PROMPT, sentence)]
    cues = {hit.label for hit in hits} | distress.signs(text)
    for label in cues.intersection(_COUNTED):
        if len({hit.end for hit in hits if hit.label == label}) > 1:
            cues.add(f"much_{label}")
    if distress.in_distress(text):
        cues.add("distress")
    if "?" in text.own or not cues.isdisjoint(("open_question", "polar_question")):
        cues.add("question")
    if "!!" in text.own:
        cues.add("excited")
    return cues


def _reconciled(cues: set[str]) -> set[str]:
    """What cues mean together: distress is no small talk, and speaking in earnest ends a game."""
    if "user.distress" in cues:
        cues.discard("user.small_talk")
    if "user.earnest" in cues:
        cues -= {"user.play", "before.play", "user.game"}
    if cues.isdisjoint(_HARMS):
        cues.add("user.no_harm")
    elif "user.disregard" in cues:
        cues.add("user.reckless")
    return cues
