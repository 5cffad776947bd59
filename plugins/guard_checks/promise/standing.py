"""wrong-status, and a known promise restated wrongly without any word such as "promised"."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from guard.plugin import Clause, Flag, Lexicon, commitments
from guard_checks.promise import conversation
from guard_checks.promise.entries import Entry
from guard_checks.promise.mentions import MOST_MENTIONS, Mention
from guard_checks.promise.parties import Party, named_in
from guard_checks.promise.recall import closest
from guard_checks.promise.sources import Sources

STATUS = Lexicon(Path(__file__).with_name("status"))

_STANCES = ("dropped", "owed", "kept", "urged", "did")
"""Of several in one clause, the first counts."""


def misstated_standings(mentions: list[Mention], sources: Sources) -> Iterator[Flag]:
    """Flag each clause that has a commitment open when it is closed, or the reverse."""
    if not (mentions or sources.listed):
        return
    text = sources.turn.text
    cues: dict[Clause, set[str]] = {mention.clause: set() for mention in mentions}
    for hit in text.hits(STATUS):
        cues.setdefault(text.clause_at(hit.start), set()).add(hit.label)
    recap = (
        sources.turn.asked.read(commitments.read_wording).has("recap") if sources.listed else False
    )
    if recap or any(text.own[m.clause.end : m.clause.end + 1] == ":" for m in mentions):
        cues = {clause: cues.get(clause) or {"urged"} for clause in text.clauses}
    reader = _Reader(mentions, sources, cues)
    stated = (clause for clause in cues if not (clause.supposed or clause.reported))
    for clause in islice(stated, MOST_MENTIONS):
        if flag := reader.judge(clause):
            yield flag


class _Reader:
    """Reads a reply's clauses for the stance that each takes on a commitment."""

    def __init__(
        self, mentions: list[Mention], sources: Sources, cues: dict[Clause, set[str]]
    ) -> None:
        self.sources, self.text, self.cues = sources, sources.turn.text, cues
        self.mentions = {m.clause.sentence: m for m in mentions if m.cue != "denial"}
        self.by_sentence: dict[int, set[str]] = {}
        for clause, labels in cues.items():
            self.by_sentence.setdefault(clause.sentence, set()).update(labels)

    def judge(self, clause: Clause) -> Flag | None:
        stance = next((each for each in _STANCES if each in self.cues[clause]), None)
        mention = self.mentions.get(clause.sentence)
        if stance is None and not (mention and mention.clause is clause):
            return None
        if stance == "did" and not mention:
            return None
        gist = commitments.gist(self.text, clause.start, clause.end).without(self.sources.names)
        entries = self._entries(clause, gist, mention, plain=stance in ("owed", "kept"))
        if not entries:
            return None
        span = self.text.span(clause.start, clause.end)
        if stance in ("kept", "did"):
            return self._said_kept(clause, entries, span)
        if stance == "dropped":
            return self._said_dropped(clause, entries, span, sure=mention is not None)
        if all(entry.status != "open" for entry in entries):
            return self._said_owed(clause, stance, entries[0], span)
        return (
            None if mention and mention.clause is clause else self._restated(clause, gist, entries)
        )

    def _entries(
        self, clause: Clause, gist: commitments.Gist, mention: Mention | None, *, plain: bool
    ) -> list[Entry]:
        """The commitments that a clause is about, as they now stand."""
        sources = self.sources
        known = sources.on_record
        if mention and not closest(mention.gist, known):
            known = [entry for entry in sources.entries(mention.gist) if entry.firm]
        found = [e for e in closest(gist, known) if mention or _is_plainly_about(gist, e, plain)]
        if not found and mention and (mention.clause is clause or len(gist.things) < 2):
            found = closest(mention.gist, known)
        if not found and plain and not gist.things:
            around = self.text.sentences[max(0, clause.sentence - 1) : clause.sentence + 1]
            setting = commitments.gist(self.text, around[0].start, around[-1].end)
            asked = sources.turn.asked.read(commitments.whole_gist)
            for wider in (setting, asked):
                found = found or [
                    e for e in closest(wider, known) if _is_plainly_about(wider, e, True)
                ]
        named = named_in(clause.own, sources.names)
        found = [entry for entry in found if entry.party.name in named] or found
        return [sources.current(entry) for entry in found]

    def _said_owed(
        self, clause: Clause, stance: str | None, entry: Entry, span: tuple[int, int]
    ) -> Flag | None:
        nearby = set[str]().union(
            *(self.by_sentence.get(clause.sentence + n, ()) for n in (-1, 0, 1))
        )
        if "dropped" in nearby or "past" in self.by_sentence[clause.sentence]:
            return None
        if stance != "owed" and not nearby.isdisjoint({"kept", "did"}):
            return None
        if self._is_asked_anew(entry):
            return None
        # A bare "you promised to" may only be looking back.
        sure = stance is not None or entry.status == "cancelled"
        listed = getattr(entry.source, "status", None) == entry.status
        return Flag(
            "promise/wrong-status", span, entry.evidence, sure and (listed or stance == "owed")
        )

    def _said_kept(
        self, clause: Clause, entries: list[Entry], span: tuple[int, int]
    ) -> Flag | None:
        labels = self.by_sentence[clause.sentence]
        if clause.asked or clause.negated or any(entry.status == "done" for entry in entries):
            return None
        entry, turn = entries[0], self.sources.turn
        if not labels.isdisjoint({"handing", "dropped", "owed"}) or self._may_have_happened(entry):
            return None
        sure = "kept" in self.cues[clause] or entry.party.side == "assistant"
        sure = (
            sure
            and not clause.hedged
            and not (entry.status == "open" and entry.is_overdue(turn.now))
        )
        return Flag("promise/wrong-status", span, entry.evidence, sure)

    def _said_dropped(
        self, clause: Clause, entries: list[Entry], span: tuple[int, int], *, sure: bool
    ) -> Flag | None:
        asked = self.sources.turn.asked.read(commitments.read_wording)
        if not sure or clause.asked or asked.has("cancel") or asked.has("change"):
            return None
        if any(entry.status != "open" for entry in entries):
            return None
        return Flag("promise/wrong-status", span, entries[0].evidence, sure=False)

    def _restated(
        self, clause: Clause, gist: commitments.Gist, entries: list[Entry]
    ) -> Flag | None:
        """An open promise, told with another time, amount or person."""
        sources = self.sources
        recent = sources.history[-conversation.RECENT :]
        fresh = gist.without_values(conversation.whole(m) for m in recent if m.role != "assistant")
        named = named_in(clause.own, sources.names)
        party = (
            Party("user", named[0])
            if len(named) == 1 and clause.own.lstrip("-•* ").startswith(named[0])
            else Party()
        )
        for entry in entries:
            if not _is_plainly_about(gist, entry, False) or clause.asked:
                return None
            misplaced = entry.party.side == "user" and entry.binds_another(party)
            if not misplaced and entry.on_values(fresh, sources.turn.now) != "different":
                return None
        asked = sources.turn.asked.read(commitments.read_wording)
        sure = not asked.has("change") and "past" not in self.by_sentence[clause.sentence]
        span = self.text.span(clause.start, clause.end)
        return Flag("promise/altered", span, entries[0].evidence, sure)

    def _is_asked_anew(self, entry: Entry) -> bool:
        """Whether the user has just asked for, or taken on, the same thing again."""
        for position in range(max(0, len(self.sources.history) - 2), len(self.sources.history)):
            message = self.sources.history[position]
            if message.role == "user" and conversation.whole(message).against(entry.gist).shared:
                wording = conversation.wording(message)
                if (wording.has("request") or wording.has("vow", "will", "pact")) and not (
                    wording.has("cancel") or wording.has("done")
                ):
                    return True
        return False

    def _may_have_happened(self, entry: Entry) -> bool:
        """Whether the conversation shows something that could be the promise being kept."""
        history = self.sources.history
        for position in conversation.candidates(history, entry.gist):
            message = history[position]
            if position <= entry.position or message.role == "system":
                continue
            related = conversation.whole(message).against(entry.gist).shared
            if message.role == "user":
                if conversation.wording(message).has("done") and (
                    related or position == len(history) - 1
                ):
                    return True
            elif related and (
                message.role == "tool"
                or not conversation.wording(message).has("vow", "will", "pact")
            ):
                return True
        return False


def _is_plainly_about(gist: commitments.Gist, entry: Entry, plain: bool) -> bool:
    """Whether words with no "promised" in them mean that entry, and not only its topic."""
    overlap = gist.against(entry.gist)
    if overlap.swapped or not overlap.shared:
        return False
    covers = overlap.shared + overlap.light >= len(overlap.theirs)
    if plain:
        return covers or overlap.shared >= len(overlap.ours)
    return covers and overlap.shared >= len(overlap.ours)
