"""The changes that a caller can ask for by ID, and those that the chat loop reports."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from guard.errors import GuardError
from guard.memory.admission import check_names, dated, draft
from guard.memory.cards import Cards
from guard.memory.source import Calendar, Edit
from guard.memory.stored import EVERYONE, RETRACTED, StoredMemory, Who, owner_of

_INHERITED = ("kind", "user", "name", "group", "shared", "weight", "tags", "drawn_from")


def update(edit: Edit, memory_id: str, text: str | None, fields: Mapping[str, Any]) -> StoredMemory:
    """Edit a memory in place."""
    check_names(fields)
    old = edit.cards.require(memory_id)
    new = old.revised(**fields)
    if text is not None and text != old.text:
        # Other words are no longer that relation's or that lesson's.
        new = new.revised(text=text, relation=None, lesson=None)
    if old.user is not None and new.user != old.user:
        raise GuardError("a memory cannot pass to someone else; add a new one", field="user")
    if new.owner != old.owner:
        new = dated(edit.cards, new, old.idle_days)
    if new != old:
        edit.record("update", put=[new])
    return new


def supersede(
    edit: Edit, calendar: Calendar, memory_id: str, text: str | None, fields: Mapping[str, Any]
) -> StoredMemory:
    """Put a new memory in an old one's place or, without a text, retract the old one."""
    old = edit.cards.require(memory_id)
    if old.superseded_by is not None:
        raise GuardError(f"{memory_id!r} is already superseded")
    if text is None:
        edit.record("supersede", put=[retracted := old.revised(superseded_by=RETRACTED)])
        return retracted
    inherited = {name: getattr(old, name) for name in _INHERITED}
    new = dated(edit.cards, draft(calendar, text, {**inherited, **fields}, promise=old.promise))
    if new.user != old.user:
        raise GuardError("only a memory of the same person can supersede it", field="user")
    edit.record("supersede", put=[new, old.revised(superseded_by=new.id)])
    return new


def remove(edit: Edit, memory_id: str, force: bool) -> StoredMemory:
    """Take a memory out of the cards."""
    memory = edit.cards.require(memory_id)
    if memory.core and not force:
        raise GuardError(f"{memory_id!r} is a core memory; removing it takes force")
    edit.record("remove", drop=[memory_id])
    return memory


def new_days(cards: Cards, who: Who, day: date) -> dict[str, int]:
    """The new counts of active days, for those in a chat who have not been active that day."""
    owners = dict.fromkeys([owner_of(who.user, None), owner_of(None, who.group), EVERYONE])
    return {owner: cards.active_days(owner) + 1 for owner in owners if cards.is_new_day(owner, day)}


def new_hits(cards: Cards, ids: Iterable[str], day: date) -> dict[str, int]:
    """The memories that have no hit yet that day, each with its owner's count of active days."""
    memories = filter(None, map(cards.get, ids))
    return {m.id: cards.active_days(m.owner) for m in memories if m.last_hit != day}
