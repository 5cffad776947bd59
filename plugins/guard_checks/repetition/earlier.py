"""Echo and template: the reply against the bot's earlier replies."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from guard.plugin import Evidence, Flag, Message, Text, Turn, analyse
from guard_checks.repetition.excuses import (
    LIST_ITEM,
    NUMBER,
    SHORTEST_ECHO,
    brings_news,
    is_asked_again,
    is_command,
    is_courtesy,
    is_parting,
    is_requested,
)
from guard_checks.repetition.prints import Print, content_of, size

_REACH = 500  # Messages to look back over for the recent replies, in a busy group.
_SHORTEST_TEMPLATE = 4  # In words, as is the next.
_SHORTEST_SURE_TEMPLATE = 4.5  # Above a lead-in such as "in the meantime, though".
_SHORTEST_OLD_COPY = 80  # In UTF-8 bytes, which weigh the two scripts alike.
_NOT_A_WORD = re.compile(r"\W+")


class Earlier(NamedTuple):
    """A reply of the bot's, and the message that it answered."""

    message: Message
    text: Text
    prompt: Message | None


def recent_replies(turn: Turn, window: int) -> list[Earlier]:
    """The bot's last replies, newest first."""
    sending = [Message(role="assistant", content=text) for text in reversed(turn.under_way)]
    replies = [Earlier(message, analyse(message.content), None) for message in sending]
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
    if not reply.content or size(reply.line) < SHORTEST_ECHO or "```" in turn.reply:
        return None
    originals = [e for e in recent if reply.covered_by(e.text.read(Print)) >= threshold]
    originals = [earlier for earlier in originals if not brings_news(turn, earlier.text)]
    originals = originals or _old_copies(turn, len(recent))
    if not originals or _was_wanted(turn, originals) or is_courtesy(turn.text, reply.line):
        return None
    span = reply.span(0, len(reply.line))
    return Flag(
        "repetition/echo", span, [Evidence.of(originals[0].message)], sure=not is_parting(turn)
    )


def find_template(turn: Turn, recent: Sequence[Earlier]) -> Flag | None:
    """One substantial clause stands in this reply and in two recent ones."""
    if len(recent) < 2:
        return None
    reply = turn.text.read(Print)
    lines = [earlier.text.read(Print).line for earlier in recent]
    for start, end, phrase in _recurring(reply, "\n".join(lines)):
        users = [earlier for earlier, line in zip(recent, lines, strict=True) if phrase in line]
        if len(users) >= 2 and _is_catchphrase(turn, start, end, phrase):
            if is_requested(turn) or is_command(turn.asked):
                return None
            if 4 * len(phrase) > 3 * len(reply.line) and _was_wanted(turn, users):
                return None
            evidence = [Evidence.of(earlier.message) for earlier in users[:2]]
            sure = size(phrase) >= _SHORTEST_SURE_TEMPLATE and not is_parting(turn)
            return Flag("repetition/template", turn.text.span(start, end), evidence, sure=sure)
    return None


def _recurring(reply: Print, earlier: str) -> list[tuple[int, int, str]]:
    """The substantial runs of clauses that stand twice in ``earlier``, the longest first."""
    runs: list[tuple[int, int, str]] = []
    for clause, phrase in reply.phrases:
        if runs and phrase and earlier.count(runs[-1][2] + phrase) >= 2:
            runs[-1] = runs[-1][0], clause.end, runs[-1][2] + phrase
        elif phrase and earlier.count(phrase) >= 2:
            runs.append((clause.start, clause.end, phrase))
        # The first word of a long clause is often a connective that comes and goes.
        elif len(phrase) > 2 * _SHORTEST_TEMPLATE and earlier.count(phrase[1:]) >= 2:
            runs.append((clause.start, clause.end, phrase[1:]))
    substantial = [run for run in runs if size(run[2]) >= _SHORTEST_TEMPLATE]
    return sorted(substantial, key=lambda run: -len(run[2]))


def _was_wanted(turn: Turn, originals: Sequence[Earlier]) -> bool:
    prompts = [e.prompt for e in originals if e.prompt and e.prompt is not turn.asking]
    return is_requested(turn) or any(is_asked_again(turn, prompt) for prompt in prompts)


def _is_catchphrase(turn: Turn, start: int, end: int, phrase: str) -> bool:
    """Not a figure, a part of a list, a courtesy, or a subject that the user has brought up."""
    words = turn.text.prose[start:end]
    line_start = turn.text.prose.rfind("\n", 0, start) + 1
    return not (
        NUMBER.search(words)
        or LIST_ITEM.match(turn.text.prose, line_start)
        or turn.text.prose.startswith(":", end)
        or is_courtesy(analyse(words), phrase)
        or content_of(phrase) in turn.asked.read(Print).content
    )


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
    if history is None:
        return []
    if len(history) <= _REACH and sum(m.role == "assistant" for m in history) <= recent:
        return []
    key = _letters(turn.reply)
    if key and (found := history.indexed(_LongReplies).by_letters.get(key)):
        return [Earlier(found[0], analyse(found[0].content), found[1])]
    return []


def _letters(text: str) -> int | None:
    letters = _NOT_A_WORD.sub("", text).lower().encode()
    return hash(letters) if len(letters) >= _SHORTEST_OLD_COPY else None
