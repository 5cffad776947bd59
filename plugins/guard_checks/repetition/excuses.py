"""When saying the same again is no fault."""

import re
from pathlib import Path

from rapidfuzz import fuzz

from guard.plugin import Lexicon, Message, Text, Turn, analyse
from guard_checks.repetition.prints import Print, content_of, size

CUES = Lexicon(Path(__file__).with_name("cues"))
LIST_ITEM = re.compile(r"^ ?(?:[-*] |[•|]|\d+[.、)])", re.MULTILINE)
NUMBER = re.compile(r"\d+")
SHORTEST_ECHO = 3.5  # In words, as are the next two.

_LONGEST_FRAGMENT = 8
_LONGEST_COURTESY = 7
_NEARLY_VERBATIM = 80
_COMMAND = re.compile(r"[!/#.]\w")
_FIGURE = re.compile(r"\d|[两二三四五六七八九十][点天号块元个]")
_ASKING_FOR = frozenset({"when", "where", "who", "amount"})


def cues_in(text: Text) -> set[str]:
    """The labels of the repetition cues in a text."""
    return {hit.label for hit in text.hits(CUES)}


def asks(text: Text) -> bool:
    """Whether a text holds a question. In chat, many have no question mark."""
    return any(c.asked for c in text.clauses) or bool(cues_in(text) & {"question", *_ASKING_FOR})


def is_command(text: Text) -> bool:
    """Such as ``/help``, whose answers all look alike."""
    return bool(_COMMAND.match(text.folded))


def is_courtesy(text: Text, line: str) -> bool:
    """A short greeting, thanks or goodbye, which is meant to be the same each time."""
    return size(line) <= _LONGEST_COURTESY and "courtesy" in cues_in(text)


def is_parting(turn: Turn) -> bool:
    """Thanks and goodbyes have few answers, so the same one again is a slight fault at most."""
    return "parting" in cues_in(turn.asked) and not asks(turn.asked)


def is_requested(turn: Turn) -> bool:
    """The user asked to hear it again, to have it revised, or for a refrain."""
    return bool(cues_in(turn.asked) & {"again", "revise", "drill"})


def is_asked_again(turn: Turn, earlier: Message) -> bool:
    """The question is the earlier one again: in its words, or asking for the same sort of thing."""
    now, then = turn.asked, analyse(earlier.content)
    if not (asks(now) or is_command(now)):
        return False
    first, second = now.read(Print).vocabulary, then.read(Print).vocabulary
    if len(first & second) >= 0.65 * max(1, min(len(first), len(second))):
        return True
    wanted = cues_in(now) & _ASKING_FOR
    has_figure = wanted & {"when", "amount"} and _FIGURE.search(LIST_ITEM.sub("", turn.text.own))
    return bool(has_figure or wanted & cues_in(then))


def brings_news(turn: Turn, earlier: Text) -> bool:
    """The same shape with new content: a denial, another figure or subject, a changed list."""
    now, then = turn.text.read(Print), earlier.read(Print)
    if _picks_up(now, then) or _has_new_part(now, then):
        return True
    if size(now.content) <= _LONGEST_FRAGMENT and _negates(turn.text) != _negates(earlier):
        return True
    figures, old_figures = (_figures(text) for text in (turn.text, earlier))
    if figures - old_figures and old_figures:
        return True
    new = now.vocabulary - then.vocabulary
    lines, old_lines = (text.prose.split("\n") for text in (turn.text, earlier))
    label, colon, _ = turn.text.prose.rpartition(":")
    if new and colon and earlier.prose.startswith(label) and size(now.line) <= _LONGEST_FRAGMENT:
        return True  # "Next word: ..."
    if new and len(lines) > 2 and 2 * len(set(lines) & set(old_lines)) >= len(lines):
        return True
    taken_up = new & turn.asked.read(Print).vocabulary
    return size("".join(taken_up)) >= 1 and 3 * len(taken_up) >= len(new)


def _picks_up(reply: Print, earlier: Print) -> bool:
    """A few words that take up one point of a longer reply, without copying it."""
    if size(reply.content) < SHORTEST_ECHO:  # So little content matches by chance.
        return fuzz.ratio(reply.line, earlier.line) < _NEARLY_VERBATIM
    brief = size(reply.content) <= _LONGEST_FRAGMENT and len(reply.line) < 0.6 * len(earlier.line)
    return brief and reply.line not in earlier.line


def _has_new_part(reply: Print, earlier: Print) -> bool:
    """A good part of the reply is clauses that share no word with the earlier one."""
    words = {phrase: content_of(phrase) for _, phrase in reply.phrases}
    new = [phrase for phrase, said in words.items() if said and earlier.vocabulary.isdisjoint(said)]
    return sum(map(len, new)) >= 0.3 * len(reply.line)


def _figures(text: Text) -> set[str]:
    return set(NUMBER.findall(LIST_ITEM.sub("", text.prose)))


def _negates(text: Text) -> bool:
    return any(clause.negated for clause in text.clauses)
