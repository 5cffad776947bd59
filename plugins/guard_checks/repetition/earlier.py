"""Echo and template: the reply against the bot's earlier replies."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from guard.plugin import Evidence, Flag, Message, Text, Turn, analyse
from guard_checks.repetition.prints import CUES, Print, content_of, size

_REACH = 500  # Messages to look back over for the recent replies, in a busy group.
_SHORTEST_ECHO = 3.5
_LONGEST_COURTESY = 9
_SHORTEST_TEMPLATE = 4
_SHORTEST_OLD_COPY = 80  # In UTF-8 bytes, which weigh the two scripts alike.
_LIST_ITEM = re.compile(r"^ ?(?:[-*•|]|\d+[.、)])", re.MULTILINE)
_NUMBER = re.compile(r"\d+")
_NOT_A_WORD = re.compile(r"\W+")
_COMMAND = re.compile(r"[!/#.]\w")
_QUESTION = re.compile(
    r"[?吗呢啥哪几谁]|什么|怎么|咋|多少|如何|\b(?:what|when|where|who|why|how|which)\b"
)


class Earlier(NamedTuple):
    """A reply of the bot's, and the message that it answered."""

    message: Message
    text: Text
    prompt: Message | None


def recent_replies(turn: Turn, window: int) -> list[Earlier]:
    """The bot's last replies, newest first."""
    replies: list[Earlier] = []
    unprompted: list[Message] = []
    for message in reversed(turn.history[-_REACH:] if turn.history else ()):
        if message.role == "user":
            replies += [Earlier(reply, analyse(reply.content), message) for reply in unprompted]
            unprompted.clear()
            if len(replies) >= window:
                break
        elif message.role == "assistant" and message.content:
            unprompted.append(message)
    replies += [Earlier(reply, analyse(reply.content), None) for reply in unprompted[:window]]
    return replies[:window]


def find_echo(turn: Turn, recent: Sequence[Earlier], threshold: float) -> Flag | None:
    """The reply is, in the main, an earlier one again."""
    reply = turn.text.read(Print)
    if not reply.content or size(reply.line) < _SHORTEST_ECHO or "```" in turn.reply:
        return None
    originals = [e for e in recent if reply.covered_by(e.text.read(Print)) >= threshold]
    originals = [earlier for earlier in originals if not _brings_news(turn, earlier.text)]
    originals = originals or _old_copies(turn, len(recent))
    if not originals or _was_wanted(turn, originals) or is_courtesy(turn.text, reply.line):
        return None
    span = reply.span(0, len(reply.line))
    return Flag("repetition/echo", span, [Evidence.of(originals[0].message)])


def find_template(turn: Turn, recent: Sequence[Earlier]) -> Flag | None:
    """One substantial clause stands in this reply and in two recent ones."""
    if len(recent) < 2:
        return None
    lines = [earlier.text.read(Print).line for earlier in recent]
    all_lines = "\n".join(lines)
    for clause, phrase in sorted(turn.text.read(Print).phrases, key=lambda p: -len(p[1])):
        # The first word of a long clause is often a connective that comes and goes.
        core = phrase[1:] if len(phrase) > 2 * _SHORTEST_TEMPLATE else phrase
        if all_lines.count(core) < 2 or size(phrase) < _SHORTEST_TEMPLATE:
            continue
        users = [earlier for earlier, line in zip(recent, lines, strict=True) if core in line]
        if len(users) >= 2 and _is_catchphrase(turn, clause.start, clause.text, phrase):
            if _was_wanted(turn, users):
                return None
            evidence = [Evidence.of(earlier.message) for earlier in users[:2]]
            return Flag("repetition/template", turn.text.span(clause.start, clause.end), evidence)
    return None


def is_courtesy(text: Text, line: str) -> bool:
    """A short greeting, thanks or goodbye, which is meant to be the same each time."""
    return size(line) <= _LONGEST_COURTESY and "courtesy" in cues_in(text)


def cues_in(text: Text) -> set[str]:
    """The labels of the repetition cues in a text."""
    return {hit.label for hit in text.hits(CUES)}


def _is_catchphrase(turn: Turn, start: int, words: str, phrase: str) -> bool:
    """Not a figure, a list item, a courtesy, or the subject that the user has brought up."""
    line_start = turn.text.prose.rfind("\n", 0, start) + 1
    return not (
        _NUMBER.search(words)
        or _LIST_ITEM.match(turn.text.prose, line_start)
        or is_courtesy(analyse(words), phrase)
        or content_of(phrase) in turn.asked.read(Print).content
    )


def _brings_news(turn: Turn, earlier: Text) -> bool:
    """The same shape with new content: another figure, a longer list, or the user's new subject."""
    now, then = turn.text.read(Print), earlier.read(Print)
    new = now.vocabulary - then.vocabulary
    figures, old_figures = (set(_NUMBER.findall(text.prose)) for text in (turn.text, earlier))
    if figures - old_figures and old_figures:
        return True
    if len(_LIST_ITEM.findall(turn.text.prose)) > len(_LIST_ITEM.findall(earlier.prose)) > 0:
        return True
    taken_up = new & turn.asked.read(Print).vocabulary
    return size("".join(taken_up)) >= 1 and 3 * len(taken_up) >= len(new)


def _was_wanted(turn: Turn, originals: Sequence[Earlier]) -> bool:
    """The user asked to hear it again or to have it revised, or asked the same thing again."""
    if cues_in(turn.asked) & {"again", "revise", "drill"}:
        return True
    if not (_QUESTION.search(turn.asked.own) or _COMMAND.match(turn.asked.folded)):
        return False
    prompts = [analyse(earlier.prompt.content) for earlier in originals if earlier.prompt]
    return any(_same_question(turn.asked, prompt) for prompt in prompts)


def _same_question(one: Text, other: Text) -> bool:
    first, second = one.read(Print).vocabulary, other.read(Print).vocabulary
    return len(first & second) >= 0.6 * max(1, min(len(first), len(second)))


class _LongReplies:
    """Every long reply of a conversation, by its letters."""

    def __init__(self) -> None:
        self.by_letters: dict[int, tuple[Message, Message | None]] = {}
        self._prompt: Message | None = None

    def add(self, message: Message) -> None:
        if message.role == "user":
            self._prompt = message
        elif message.role == "assistant" and (key := _letters(message.content)):
            self.by_letters[key] = message, self._prompt


def _old_copies(turn: Turn, recent: int) -> list[Earlier]:
    """A long reply from before the recent ones, copied word for word."""
    history = turn.history
    if history is None or not (key := _letters(turn.reply)):
        return []
    if len(history) <= _REACH and sum(m.role == "assistant" for m in history) <= recent:
        return []
    if found := history.indexed(_LongReplies).by_letters.get(key):
        return [Earlier(found[0], analyse(found[0].content), found[1])]
    return []


def _letters(text: str) -> int | None:
    letters = _NOT_A_WORD.sub("", text).lower().encode()
    return hash(letters) if len(letters) >= _SHORTEST_OLD_COPY else None
