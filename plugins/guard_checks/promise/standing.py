"""wrong-status, and a known promise restated wrongly without any word such as "promised"."""

from collections.abc import Iterator

from guard.plugin import Flag
from guard_checks.promise import conversation
from guard_checks.promise.entries import Entry
from guard_checks.promise.mentions import Mention
from guard_checks.promise.sources import Sources
from guard_checks.promise.stances import Stance, is_about, read_stances


def misstated_standings(mentions: list[Mention], sources: Sources) -> Iterator[Flag]:
    """Flag each clause that has a commitment open when it is closed, or the reverse."""
    flagged = set()
    for stance in read_stances(mentions, sources):
        if stance.entries[0].source not in flagged and (flag := _judge(stance, sources)):
            if flag.sure:
                flagged.add(stance.entries[0].source)
            yield flag


def _judge(stance: Stance, sources: Sources) -> Flag | None:
    if stance.kind in ("kept", "did"):
        sure = _wrongly_kept(stance, sources)
    elif stance.kind == "dropped":
        sure = _wrongly_dropped(stance, sources)
    elif all(entry.status != "open" for entry in stance.entries):
        sure = _wrongly_owed(stance, sources)
    else:
        return _restated(stance, sources)
    if sure is None:
        return None
    return Flag("promise/wrong-status", stance.span, stance.entries[0].evidence, sure)


def _wrongly_owed(stance: Stance, sources: Sources) -> bool | None:
    """Whether it is surely wrong to ask for a closed promise; `None` if it is not wrong at all."""
    entry = stance.entries[0]
    excused = stance.sentence if stance.kind == "owed" else stance.nearby
    if "dropped" in excused or "past" in stance.sentence or _is_asked_anew(entry, sources):
        return None
    if stance.kind != "owed" and not stance.nearby.isdisjoint({"kept", "did"}):
        return None
    if stance.kind == "urged" and not stance.recalled and _is_something_new(stance):
        return None
    if stance.kind is None:  # A bare "you promised to" may only be looking back.
        return entry.status == "cancelled"
    return (
        stance.kind == "owed" or entry.status == "cancelled" or entry.status == entry.listed_status
    )


def _wrongly_kept(stance: Stance, sources: Sources) -> bool | None:
    clause, entry = stance.clause, stance.entries[0]
    if clause.asked or clause.negated or any(each.status == "done" for each in stance.entries):
        return None
    if not stance.sentence.isdisjoint(
        {"dropped", "owed", "partly", "awaited"}
    ) or _may_have_happened(entry, sources):
        return None
    if (
        entry.party.side != "user"
        and "handing" in stance.nearby
        and "earlier" not in stance.sentence
    ):
        return None
    if clause.hedged or (entry.status == "open" and entry.is_overdue(sources.turn.now)):
        return False
    return "kept" in stance.sentence or entry.party.side == "assistant"


def _wrongly_dropped(stance: Stance, sources: Sources) -> bool | None:
    """The bot may let someone off; it may not say that this happened before."""
    if stance.clause.asked or sources.asking.has("cancel", "change"):
        return None
    if any(entry.status != "open" for entry in stance.entries):
        return None
    if "earlier" in stance.sentence and not stance.clause.negated:
        return not stance.entries[0].is_overdue(sources.turn.now)
    return None


def _restated(stance: Stance, sources: Sources) -> Flag | None:
    """An open promise, told with another time, amount or person."""
    if stance.recalled or stance.clause.asked or stance.clause.hedged:
        return None
    recent = sources.history[-conversation.RECENT :]
    fresh = stance.gist.without_values(
        conversation.whole(m) for m in recent if m.role != "assistant"
    )
    recap = sources.asking.has("recap")
    for entry in stance.entries:
        if stance.gist.things and not is_about(stance.gist, entry, closely=not recap):
            return None
        misplaced = entry.binds_another(stance.party)
        if not misplaced and entry.on_values(fresh, sources.turn.now) != "different":
            return None
    sure = not sources.asking.has("change") and stance.sentence.isdisjoint({"past", "extra"})
    return Flag("promise/altered", stance.span, stance.entries[0].evidence, sure)


def _is_something_new(stance: Stance) -> bool:
    """Whether advice or an offer only has its topic in common with a promise that is done."""
    entry = stance.entries[0]
    overlap = stance.gist.against(entry.gist)
    # To bring a passport is not to renew it.
    adds = (overlap.ours or len(overlap.theirs) >= overlap.shared) and stance.mention is None
    return stance.clause.asked or (entry.status == "done" and bool(adds))


def _is_asked_anew(entry: Entry, sources: Sources) -> bool:
    """Whether the user has just asked for, or taken on, the same thing again."""
    wording = sources.asking
    return (
        wording.has("request", "vow", "will")
        and not wording.has("cancel", "done")
        and sources.asked.against(entry.gist).shared > 0
    )


def _may_have_happened(entry: Entry, sources: Sources) -> bool:
    """Whether the conversation shows something that could be the promise being kept."""
    for position in conversation.candidates(sources.history, entry.gist):
        message = sources.history[position]
        if position <= entry.position or message.role == "system":
            continue
        said, wording = conversation.whole(message), conversation.wording(message)
        related = said.against(entry.gist).shared
        if message.role == "user":
            sign = "thanks" if entry.party.side == "assistant" else "done"
            shown = (wording.has(sign) or message.media) and not wording.has("recap")
            if shown and (related or len(said.things) < 2):
                return True
        elif related and (message.role == "tool" or not wording.has("vow", "will", "pact")):
            return True
    return False
