"""denied: the reply says that there was no such promise, and there was."""

from collections.abc import Iterator

from guard.plugin import Flag, commitments
from guard_checks.promise import conversation
from guard_checks.promise.entries import Entry, closest
from guard_checks.promise.mentions import MOST_MENTIONS, Mention
from guard_checks.promise.parties import Party
from guard_checks.promise.scope import framing
from guard_checks.promise.sources import Sources


def false_denials(mentions: list[Mention], sources: Sources) -> Iterator[Flag]:
    """Flag each denial of a promise that is on record, or was made in the conversation."""
    for mention in mentions:
        if (
            _is_a_denial(mention, mentions, sources)
            and mention.party.side != "other"
            and (entry := _denied(mention, mentions, sources))
        ):
            span = sources.turn.text.span(mention.clause.start, mention.clause.end)
            yield Flag("promise/denied", span, entry.evidence, sure=entry.status != "cancelled")


def _is_a_denial(mention: Mention, mentions: list[Mention], sources: Sources) -> bool:
    if mention.cue == "rebuff":
        alone = all(other.cue == "rebuff" for other in mentions)
        return alone and sources.asking.has("recalled")
    return mention.denies


def _denied(mention: Mention, mentions: list[Mention], sources: Sources) -> Entry | None:
    turn = sources.turn
    asked = sources.asked
    party = Party() if mention.cue == "rebuff" else sources.resolved(mention.party, mention.clause)
    everything = sources.entries(mention.gist | asked, only_firm=True)
    everything += sources.stored(f"{turn.asked.raw} {mention.clause.text}")
    entries = [
        entry
        for entry in everything
        if entry.firm and not entry.binds_another(party) and entry.source is not turn.asking
    ]
    for told in _readings(mention, asked, sources):
        for entry in map(sources.current, closest(told, entries)):
            if _is_all_of(told, entry, own=told is mention.gist, sources=sources):
                return None if _is_owned_up_to(entry, mentions, sources) else entry
        if closest(told, entries, by_detail=True):
            return None
    if not mention.gist.things and "sweeping" in framing(mention.clause):
        return next((entry for entry in entries if entry.status == "open"), None)
    return None


def _readings(
    mention: Mention, asked: commitments.Gist, sources: Sources
) -> Iterator[commitments.Gist]:
    """What "that" may be in "I never promised that", the likeliest first."""
    if mention.gist.things or (mention.gist.errands and not asked.things):
        yield mention.gist
    if mention.describes:
        yield mention.wider
    if not mention.gist.against(asked).ours[1:]:
        yield asked.amended(mention.gist)
        if not asked.things:
            earlier = sources.history[-conversation.RECENT : -1]
            yield from (conversation.whole(m) for m in reversed(earlier) if m.role == "user")


def _is_all_of(told: commitments.Gist, entry: Entry, *, own: bool, sources: Sources) -> bool:
    """Whether what is denied is that promise, and not a bigger or a different one."""
    overlap = told.against(entry.gist)
    if overlap.swapped or entry.on_values(told, sources.turn.now) == "different":
        return False
    if entry.gist.errands and entry.gist.errands.isdisjoint(told.errands):
        # To write an essay is not to check it, and to pay a bill is not to remind of it.
        other_errand = own and told.errands and len(told.things) < 3
        if other_errand or any(term.kind == "act" for term in overlap.ours):
            return False
    if own:
        return len(overlap.ours) <= overlap.shared or not overlap.theirs
    return overlap.shared >= min(len(overlap.ours), len(overlap.theirs)) / 2


def _is_owned_up_to(entry: Entry, mentions: list[Mention], sources: Sources) -> bool:
    recalls = (mention for mention in mentions if not mention.denies)
    if any(mention.wider.against(entry.gist).score for mention in recalls):
        return True
    text = sources.turn.text
    return any(
        "corrects" in framing(clause)
        and commitments.gist(text, clause.start, clause.end).against(entry.gist).score
        for clause in text.clauses[:MOST_MENTIONS]
    )
