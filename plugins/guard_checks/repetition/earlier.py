"""Echo and template: the reply against the bot's earlier replies."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from guard.plugin import Evidence, Flag, Message, Text, Turn, analyse
from guard_checks.repetition.prints import CUES, Print, content_of, size

_REACH = 500  # Messages to look back over for the recent replies, in a busy group.
_SHORTEST_ECHO = 3.5
_LONGEST_FRAGMENT = 8
_NEARLY_VERBATIM = 80
_LONGEST_COURTESY = 7
_SHORTEST_TEMPLATE = 4
_SHORTEST_SURE_TEMPLATE = 4.5  # Above a lead-in such as "in the meantime, though".
_SHORTEST_OLD_COPY = 80  # In UTF-8 bytes, which weigh the two scripts alike.
_REQUESTS = {"again", "revise", "drill"}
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
    if not reply.content or size(reply.line) < _SHORTEST_ECHO or "```" in turn.reply:
        return None
    originals = [e for e in recent if reply.covered_by(e.text.read(Print)) >= threshold]
    originals = [earlier for earlier in originals if not _brings_news(turn, earlier.text)]
    originals = originals or _old_copies(turn, len(recent))
    if not originals or _was_wanted(turn, originals) or is_courtesy(turn.text, reply.line):
        return None
    span = reply.span(0, len(reply.line))
    return Flag(
        "repetition/echo", span, [Evidence.of(originals[0].message)], sure=not _is_parting(turn)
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
            if cues_in(turn.asked) & _REQUESTS or _COMMAND.match(turn.asked.folded):
                return None
            if 2 * len(phrase) > len(reply.line) and _was_wanted(turn, users):
                return None
            evidence = [Evidence.of(earlier.message) for earlier in users[:2]]
            sure = size(phrase) >= _SHORTEST_SURE_TEMPLATE and not _is_parting(turn)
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


def is_courtesy(text: Text, line: str) -> bool:
    """A short greeting, thanks or goodbye, which is meant to be the same each time."""
    return size(line) <= _LONGEST_COURTESY and "courtesy" in cues_in(text)


def cues_in(text: Text) -> set[str]:
    """The labels of the repetition cues in a text."""
    return {hit.label for hit in text.hits(CUES)}


def _is_catchphrase(turn: Turn, start: int, end: int, phrase: str) -> bool:
    """Not a figure, a part of a list, a courtesy, or a subject that the user has brought up."""
    words = turn.text.prose[start:end]
    line_start = turn.text.prose.rfind("\n", 0, start) + 1
    return not (
        _NUMBER.search(words)
        or _LIST_ITEM.match(turn.text.prose, line_start)
        or turn.text.prose.startswith(":", end)
        or is_courtesy(analyse(words), phrase)
        or content_of(phrase) in turn.asked.read(Print).content
    )


def _is_parting(turn: Turn) -> bool:
    """Thanks and goodbyes have few answers, so the same one again is a slight fault at most."""
    return "parting" in cues_in(turn.asked) and not asks(turn.asked)


def asks(text: Text) -> bool:
    """Whether a text holds a question."""
    return any(clause.asked for clause in text.clauses)


def _negates(text: Text) -> bool:
    return any(clause.negated for clause in text.clauses)


def _picks_up(reply: Print, earlier: Print) -> bool:
    """A few words that take up one point of a longer reply, without copying it."""
    if size(reply.content) < _SHORTEST_ECHO:  # So little content matches by chance.
        return fuzz.ratio(reply.line, earlier.line) < _NEARLY_VERBATIM
    brief = size(reply.content) <= _LONGEST_FRAGMENT and len(reply.line) < 0.6 * len(earlier.line)
    return brief and reply.line not in earlier.line


def _brings_news(turn: Turn, earlier: Text) -> bool:
    """The same shape with new content: a denial, another figure or subject, a longer list."""
    now, then = turn.text.read(Print), earlier.read(Print)
    if _picks_up(now, then):
        return True
    if size(now.content) <= _LONGEST_FRAGMENT and _negates(turn.text) != _negates(earlier):
        return True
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
    if cues_in(turn.asked) & _REQUESTS:
        return True
    if not (_QUESTION.search(turn.asked.own) or _COMMAND.match(turn.asked.folded)):
        return False
    prompts = [
        analyse(earlier.prompt.content)
        for earlier in originals
        if earlier.prompt and earlier.prompt is not turn.asking
    ]
    return any(_same_question(turn.asked, prompt) for prompt in prompts)


def _same_question(one: Text, other: Text) -> bool:
    first, second = one.read(Print).vocabulary, other.read(Print).vocabulary
    return len(first & second) >= 0.65 * max(1, min(len(first), len(second)))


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
