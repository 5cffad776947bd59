"""The commitments that were made in the conversation, and what became of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Literal

from guard.plugin import History, Message, Text, analyse, commitments, fold
from guard_checks.promise.entries import Entry
from guard_checks.promise.parties import Party

RECENT = 6
_MOST_CANDIDATES = 8
_MOST_POSTINGS = 2000
_UNINDEXED = 64  # So few messages are searched sooner than they are indexed.
_MOST_PLEDGES = 12
_TERSE = 60
_BRIEF = 200
_ANSWER_REACH = 3  # In a group, others may speak between a request and its answer.


class Postings:
    """Which messages have which words, so that a long history is searched and not read."""

    def __init__(self) -> None:
        self.positions: dict[str, list[int]] = defaultdict(list)
        self._count = 0

    def add(self, message: Message) -> None:
        for token in _text(message).read(commitments.tokens):
            self.positions[token].append(self._count)
        self._count += 1


def whole(message: Message) -> commitments.Gist:
    """All that a message says, its tool calls included."""
    return _text(message).read(commitments.whole_gist)


def wording(message: Message) -> commitments.Wording:
    """What a message does about commitments."""
    return analyse(message.content).read(commitments.read_wording)


def speaks_of(message: Message, gist: commitments.Gist) -> bool:
    """Whether a message has a detail of a gist. Most are ruled out without being read."""
    spelt = commitments.spellings(gist)
    if len(message.content) >= _TERSE and spelt.isdisjoint(_text(message).read(commitments.tokens)):
        return False
    return gist.against(whole(message)).shared > 0


def candidates(history: History, gist: commitments.Gist) -> list[int]:
    """The positions worth reading for a commitment: those that share most words, and the last."""
    shared = _tokens_shared(history, commitments.spellings(gist))
    enough = 2 if len(gist.things) > 2 else 1
    likely = [n for n in shared if shared[n] >= enough or len(history[n].content) < _TERSE]
    best = sorted(likely, key=lambda position: (shared[position], position))[-_MOST_CANDIDATES:]
    # "Deal!" and "make it nine" name nothing, but they are short.
    last = range(max(0, len(history) - RECENT), len(history))
    return sorted(
        {*best, *(n for n in last if len(history[n].content) < _TERSE or not gist.things)}
    )


def entries_at(
    history: History, position: int, wanted: set[str], *, only_firm: bool
) -> Iterator[Entry]:
    """What a message commits anyone to, alone or through the answer that it got.

    Of a long message, only the sentences with a ``wanted`` token are read, if any is given.
    """
    message = history[position]
    recent = position >= len(history) - RECENT
    if message.role in ("system", "tool") or message.tool_calls:
        if not only_firm:
            yield Entry(message, whole(message), Party(), firm=False, position=position)
        return
    said = wording(message)
    answer = _answer(history, position) if said.has("request", "order") else None
    if answer and said.has("request") and wording(answer).has("refusal"):
        return
    pledges = (each for each in said.pledges if each.firm or not only_firm)
    for pledge in islice((p for p in pledges if _is_worth_reading(p, wanted)), _MOST_PLEDGES):
        party = _party(message) if pledge.own else Party()
        yield Entry(message, pledge.gist, party, "open", pledge.firm, position, recent)
    if answer:
        firm = wording(answer).has("assent", "vow", "will")
        if firm or (wording(answer).pledges and not only_firm):
            yield replace(_accepted(message, answer), firm=firm, position=position, recent=recent)


def _accepted(request: Message, answer: Message) -> Entry:
    said, brief = wording(request), len(answer.content) < _BRIEF
    gist = whole(request) | whole(answer) if brief else whole(request)
    party = _party(answer) if said.has("favour") and not said.has("together") else Party()
    return Entry(request if brief and not whole(answer).things else answer, gist, party)


def brought_up_to_date(entry: Entry, history: History) -> Entry:
    """An entry with the changes, the cancellation or the completion that later messages tell of."""
    status = entry.status
    for position in candidates(history, entry.gist):
        message = history[position]
        if position <= entry.position or not _is_news(message, entry):
            continue
        news = _news(entry, history, position)
        if news == "changed":
            entry = replace(entry, gist=entry.gist.amended(whole(message)))
        elif news and status == "open":
            entry = replace(entry, status=news)
    return entry


def _tokens_shared(history: History, wanted: set[str]) -> Mapping[int, int]:
    """By position, how many of the tokens a message has, if it has any."""
    if len(history) <= _UNINDEXED:
        counts = (len(wanted & _text(message).read(commitments.tokens)) for message in history)
        return {position: count for position, count in enumerate(counts) if count}
    postings = history.indexed(Postings).positions
    found = (postings.get(token, ()) for token in wanted)
    return Counter(position for positions in found for position in positions[-_MOST_POSTINGS:])


def _is_worth_reading(pledge: commitments.Pledge, wanted: set[str]) -> bool:
    return not wanted or len(pledge.text.folded) < _TERSE or not wanted.isdisjoint(pledge.tokens)


def _is_news(message: Message, entry: Entry) -> bool:
    made, said = entry.source.at, message.at
    older = made and said and bool(made.tzinfo) == bool(said.tzinfo) and said < made
    return message.role in ("user", "assistant") and not older


def _news(
    entry: Entry, history: History, position: int
) -> Literal["changed", "open", "cancelled", "done"] | None:
    message = history[position]
    cues = wording(message)
    renews = entry.status != "open" and message.role == "user" and cues.has("vow", "will", "favour")
    if not (renews or cues.has("change", "cancel", "done")):
        return None
    if len(message.content) >= _TERSE and not speaks_of(message, entry.gist):
        return None
    said = whole(message)
    overlap = said.against(entry.gist)
    if not (overlap.shared or (not said.things and _follows_up(entry, history, position))):
        return None
    if cues.has("change") and said.values:
        return "changed"
    if cues.has("cancel"):
        return None if cues.has("keep_on") else "cancelled"
    if renews:
        return "open"
    # What recurs is not over for having been done once.
    whole_of_it = overlap.shared > len(overlap.theirs) and not entry.gist.rhythms
    doer = entry.party.side in (message.role, "both", None)
    return "done" if whole_of_it and doer and not cues.has("vow", "will") else None


def _follows_up(entry: Entry, history: History, position: int) -> bool:
    """Whether the messages just before this one were about the entry."""
    earlier = history[max(0, position - 2) : position]
    return any(speaks_of(message, entry.gist) for message in earlier)


def _answer(history: History, position: int) -> Message | None:
    """The next words of the other side or, failing that, of another member."""
    asker = history[position]
    later = history[position + 1 : position + 1 + _ANSWER_REACH]
    others = [
        message
        for message in later
        if message.role in ("user", "assistant")
        and message.content
        and (message.role, message.user, message.name) != (asker.role, asker.user, asker.name)
    ]
    return next((m for m in others if m.role != asker.role), others[0] if others else None)


def _text(message: Message) -> Text:
    if not message.tool_calls:
        return analyse(message.content)
    calls = (f"{call.name.replace('_', ' ')} {call.arguments}" for call in message.tool_calls)
    return analyse(" ".join((message.content, *calls)).replace('"', " "))


def _party(message: Message) -> Party:
    if message.role == "assistant":
        return Party("assistant")
    return Party("user", fold(message.name) if message.name else None)
