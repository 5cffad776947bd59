"""Decides what a new memory is to those already held: a repeat, a correction or an addition."""

import sys
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from guard import claims
from guard.errors import GuardError, unknown, validated
from guard.memory import terms
from guard.memory.cards import AMONG, Cards, listed
from guard.memory.relation_types import compare_relations
from guard.memory.scope import Shelf, shelves_where
from guard.memory.search import ANY, Condition, search
from guard.memory.source import Calendar, Edit
from guard.memory.stored import Details, StoredMemory, new_id
from guard.text import fold

Bearing = Literal["repeat", "replaces", "distinct"]

_RIVALS = 6
_CLOSE = 0.8
"""The share of the shorter memory's topics, rounded down, that two must have in common."""


class Admission(NamedTuple):
    """What became of a new memory."""

    memory: StoredMemory
    """The one that now holds it."""
    merged: bool = False
    superseded: int = 0


def draft(calendar: Calendar, text: str, details: Mapping[str, Any], **parts: Any) -> StoredMemory:
    """A memory from what a caller gave, not yet in the store. `None` stands for the default."""
    check_names(details)
    given = {name: value for name, value in details.items() if value is not None}
    if given.get("kind") == "address":
        given.setdefault("weight", 10)
    given |= {"id": new_id(), "text": text, "at": calendar.moment(given.get("at"))}
    return validated(StoredMemory, given | parts)


def check_names(details: Mapping[str, Any]) -> None:
    """Refuse a field that a caller may not set."""
    for name in details.keys() - Details.__optional_keys__:
        raise GuardError(unknown("field", name, Details.__optional_keys__))


def dated(cards: Cards, memory: StoredMemory, idle_days: int = 0) -> StoredMemory:
    """The memory with its decay starting that many active days ago."""
    last_active_day = cards.active_days(memory.owner) - idle_days
    return memory.model_copy(update={"last_active_day": last_active_day, "idle_days": idle_days})


def admit(edit: Edit, new: StoredMemory, *, up_to_card: int = sys.maxsize) -> Admission:
    """Record a memory, merging with or superseding those on the cards up to a given one."""
    bearings = [(old, _bearing(old, new)) for old in _rivals(edit.cards, new, up_to_card)]
    repeated = next((old for old, it in bearings if it == "repeat" and _covers(old, new)), None)
    holder = new if repeated is None else _merged(repeated, new)
    conflicts = [old for old, bearing in bearings if bearing == "replaces"]
    outdated = [old.revised(superseded_by=holder.id) for old in conflicts if _yields(old, new)]
    if repeated is None and (standing := [old for old in conflicts if not _yields(old, new)]):
        holder = new.revised(superseded_by=standing[0].id)
    op = "merge" if repeated else "supersede" if outdated else "add"
    if holder != repeated or outdated:
        edit.record(op, put=[holder, *outdated])
    return Admission(holder, repeated is not None, len(outdated))


def _yields(old: StoredMemory, new: StoredMemory) -> bool:
    """Old news does not undo what came after, nor the bot's word the person's own."""
    hearsay = new.source == "assistant" and old.source == "user" and not new.promise
    return old.at <= new.at and not hearsay


def _rivals(cards: Cards, new: StoredMemory, up_to_card: int) -> list[StoredMemory]:
    """The few memories of the same subject and family that the new one could bear on."""
    if new.user is None:
        subject = "user IS NULL AND grp IS ? AND name IS ?", new.group, new.name
        shelves = shelves_where(cards, *subject)
    else:
        shelves = shelves_where(cards, "user = ?", new.user)
    shelves = [shelf for shelf in shelves if shelf.state in ("live", "archived")]
    if new.relation:
        ends = fold(new.relation.subject), fold(new.relation.object)
        return cards.select(
            f"""+shelf {AMONG} AND card <= ?
            AND subject IN (?, ?) AND object IN (?, ?) ORDER BY card""",
            *(listed(shelf.number for shelf in shelves), up_to_card, *ends, *ends),
        )
    condition = ANY if up_to_card == sys.maxsize else ANY.also("card <= ?", up_to_card)
    found = listed(_kindred(cards, shelves, new, condition))
    return cards.select(f"card {AMONG} AND family = ? ORDER BY card", found, new.family)


def _kindred(
    cards: Cards, shelves: list[Shelf], new: StoredMemory, condition: Condition
) -> Iterator[int]:
    """The cards that are worth reading closely, which is most of what an add costs."""
    topics = set(terms.topics(new.text, new.name))
    slots = {topic for topic in topics if topic.startswith(terms.SLOT)}
    decisive = [terms.wording_term(new.text), *slots]
    yield from (match.card for match in search(cards, shelves, decisive, _RIVALS, condition))
    ours = topics - slots
    for place, match in enumerate(search(cards, shelves, ours, _RIVALS, condition)):
        filed = cards.value("SELECT terms FROM cards WHERE card = ?", match.card).split(" ")
        theirs = {t for t in filed if t.startswith(terms.TOPIC) and not t.startswith(terms.SLOT)}
        if place == 0 or len(ours & theirs) >= int(min(len(ours), len(theirs)) * _CLOSE):
            yield match.card


def _bearing(old: StoredMemory, new: StoredMemory) -> Bearing:
    if old.relation and new.relation:
        return compare_relations(old.relation, new.relation)
    same = terms.wording(old.text) == terms.wording(new.text)
    if old.lesson or new.lesson:
        return "repeat" if same else "distinct"
    earlier, later = (old, new) if old.at <= new.at else (new, old)
    name = new.name or old.name
    bearing: Bearing = "repeat" if same else claims.relate(earlier.text, later.text, name=name)
    if bearing == "repeat" and terms.other_figures(old.text, new.text):
        return "distinct"  # A merge keeps the old wording, and would lose the new figure.
    elsewhere = old.group != new.group and not new.shared
    if bearing == "replaces" and elsewhere and "address" in (old.kind, new.kind):
        return "distinct"  # A person may go by another name in each chat.
    if old.promise and new.promise:
        # Two promises can both be kept, so one gives way only to itself with another date.
        if bearing != "repeat" or len({old.promise.by, new.promise.by} - {None}) > 1:
            return "distinct"
        return "repeat" if new.promise.due in (None, old.promise.due) else "replaces"
    return bearing


def _covers(old: StoredMemory, new: StoredMemory) -> bool:
    """Whether one memory can stand for both, with no detail reaching a chat that lacked it."""
    if _same_reach(old, new):
        return True
    if not (old.shared or new.group in (None, old.group)):
        return False
    narrower = old if new.shared else new
    evidence = narrower.relation and narrower.relation.evidence
    return not (narrower.tags or narrower.emotion or narrower.context or evidence)


def _same_reach(old: StoredMemory, new: StoredMemory) -> bool:
    return old.shared == new.shared and (old.shared or old.group == new.group)


def _merged(old: StoredMemory, new: StoredMemory) -> StoredMemory:
    """The old wording, refreshed, with the better of each detail."""
    may_name = new.shared or _same_reach(old, new)  # A group may not know a private nickname.
    return old.revised(
        kind="address" if new.kind == "address" else old.kind,
        weight=max(old.weight, new.weight),
        confidence=max(old.confidence, new.confidence),
        source="user" if new.source == "user" else old.source,
        shared=old.shared or new.shared,
        name=old.name or (new.name if may_name else None),
        tags=tuple(dict.fromkeys(old.tags + new.tags)),
        drawn_from=tuple(dict.fromkeys(old.drawn_from + new.drawn_from)),
        emotion=new.emotion or old.emotion,
        context=new.context or old.context,
        relation=new.relation if new.relation and new.relation.evidence else old.relation,
        archived=False,
        last_active_day=max(old.last_active_day, new.last_active_day),
        idle_days=min(old.idle_days, new.idle_days),
    )
