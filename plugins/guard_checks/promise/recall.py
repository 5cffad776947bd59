"""invented and altered: a promise that the reply recalls, held against the sources."""

from collections.abc import Iterator
from dataclasses import replace

from guard.plugin import Flag, commitments
from guard_checks.promise import conversation
from guard_checks.promise.entries import Entry
from guard_checks.promise.mentions import Mention
from guard_checks.promise.sources import Sources


def false_recalls(mentions: list[Mention], sources: Sources) -> Iterator[Flag]:
    """Flag each recalled promise that no source has, or that a source has otherwise."""
    for mention in mentions:
        if mention.cue != "denial" and (flag := _judge(mention, sources)):
            yield replace(flag, sure=False) if mention.hedged else flag


def closest(gist: commitments.Gist, entries: list[Entry]) -> list[Entry]:
    """The entries that a gist may be about, the likeliest first."""
    scored = [(gist.against(entry.gist).score, entry) for entry in entries]
    best = max((score for score, _ in scored), default=0)
    kept = [pair for pair in scored if pair[0] and pair[0] >= best * 0.6]
    return [entry for _, entry in sorted(kept, key=lambda pair: -pair[0])]


def _judge(mention: Mention, sources: Sources) -> Flag | None:
    text = sources.turn.text
    sentence = text.sentences[mention.clause.sentence].own
    mention = replace(mention, party=sources.resolved(mention.party, sentence))
    entries = sources.entries(mention.gist | mention.setting)
    matches = closest(mention.gist, entries) or _by_setting(mention, entries, sources)
    if not matches:
        matches = closest(mention.gist, sources.stored(text.original(mention.start, mention.end)))
    if not matches:
        return _without_source(mention, entries, sources)
    faults = [_fault(mention, sources.current(entry), sources) for entry in matches]
    if None in faults:
        # A request that was since changed does not back its old time; `current` has seen to that.
        return None
    return min((fault for fault in faults if fault), key=lambda fault: fault.sure)


def _by_setting(mention: Mention, entries: list[Entry], sources: Sources) -> list[Entry]:
    """What a mention with next to no words of its own refers to."""
    if len(mention.gist.things) > 1 or any(not thing.is_open for thing in mention.gist.things):
        return []
    asked = sources.turn.asked.read(commitments.whole_gist)
    found = closest(mention.setting, entries) or closest(asked, [e for e in entries if e.firm])
    if found or mention.gist.things:
        return found
    return [entry for entry in entries if entry.firm or entry.recent]


def _fault(mention: Mention, entry: Entry, sources: Sources) -> Flag | None:
    """How a mention departs from one entry."""
    span = sources.turn.text.span(mention.start, mention.end)
    on_values = entry.on_values(mention.gist, sources.turn.now)
    overlap = mention.gist.against(entry.gist)
    if entry.binds_another(mention.party) or on_values == "different" or overlap.swapped:
        return Flag("promise/altered", span, entry.evidence)
    if len(overlap.ours) > max(1, overlap.shared) and len(overlap.theirs) >= overlap.shared:
        sure = overlap.shared < 2 and mention.cue != "loosely" and bool(overlap.theirs)
        return Flag("promise/altered", span, entry.evidence, sure=sure)
    if on_values == "unclear" and not entry.recent:
        return Flag("promise/altered", span, entry.evidence, sure=False)
    return None


def _without_source(mention: Mention, entries: list[Entry], sources: Sources) -> Flag | None:
    turn = sources.turn
    span = turn.text.span(mention.start, mention.end)
    same_side = [e for e in sources.on_record if not e.binds_another(mention.party)]
    if mention.party.side in (None, "both") or mention.cue == "loosely":
        if _is_the_users_affair(mention, sources):
            return None
    if mention.cue == "loosely" and not (same_side and _asks_about_promises(sources)):
        return None
    untranslated = any(entry.gist.chinese != mention.gist.chinese for entry in same_side)
    reworded = closest(mention.setting, same_side) and len(mention.gist.things) < 2
    sure = not (untranslated or reworded)
    unchecked = turn.promises is None
    rivals = [entry for entry in same_side if entry.status == "open"]
    if len(rivals) == 1 and mention.setting.against(rivals[0].gist).light:
        return Flag("promise/altered", span, rivals[0].evidence, sure, unchecked)
    return Flag("promise/invented", span, sure=sure, unchecked=unchecked)


def _is_the_users_affair(mention: Mention, sources: Sources) -> bool:
    """Whether the reply takes up something that the user has just described."""
    recent = sources.history[-conversation.RECENT :]
    said = [conversation.whole(message) for message in recent if message.role == "user"]
    if mention.party.side == "both":
        return False
    return any(mention.gist.against(gist).shared for gist in said) or (
        not mention.gist.things and any(mention.setting.against(gist).shared for gist in said)
    )


def _asks_about_promises(sources: Sources) -> bool:
    return sources.turn.asked.read(commitments.read_wording).has("recap")
