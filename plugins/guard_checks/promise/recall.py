"""invented and altered: a promise that the reply recalls, held against the sources."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from guard.plugin import Flag, commitments
from guard_checks.promise import conversation
from guard_checks.promise.entries import Entry, closest
from guard_checks.promise.mentions import Mention
from guard_checks.promise.play import may_be_borrowed
from guard_checks.promise.scope import framing
from guard_checks.promise.sources import Sources

_DEFINITE = 0.6  # The weight of a noun; a verb or an abstract word has less.


def false_recalls(mentions: list[Mention], sources: Sources) -> Iterator[Flag]:
    """Flag each recalled promise that no source has, or that a source has otherwise."""
    for mention in mentions:
        if not mention.denies and (flag := _judge(mention, sources)):
            doubtful = mention.hedged or may_be_borrowed(sources.turn)
            yield replace(flag, sure=False) if doubtful else flag


def referents(
    mention: Mention, entries: list[Entry], sources: Sources
) -> tuple[commitments.Gist, list[Entry]]:
    """The entries that a mention may be about, and the words by which it describes them."""
    gist = mention.gist
    if gist.things and (found := closest(gist, entries)):
        return gist, found
    if len(gist.things) > 1 or not all(thing.is_open for thing in gist.things):
        return gist, []
    if not entries:
        return mention.wider if mention.describes or gist.things else gist, []
    # It has next to no words of its own, so it leans on what stands around it.
    if found := closest(mention.wider, entries, by_detail=True):
        return mention.wider, found
    firm = [entry for entry in entries if entry.firm]
    if firm and (found := closest(mention.setting, firm, by_detail=True)):
        return gist, found
    if any(thing.kind != "word" for thing in gist.things):
        asked_about = closest(sources.asked, firm, by_detail=True)
        return gist, [entry for entry in asked_about if gist.against(entry.gist).light]
    if found := closest(gist, entries) or closest(sources.asked, firm, by_detail=True):
        return mention.wider if mention.describes else gist, found
    if mention.describes or gist.things:
        return mention.wider, []
    return gist, [entry for entry in entries if entry.firm or entry.recent]


def _judge(mention: Mention, sources: Sources) -> Flag | None:
    if mention.party.side == "other":
        return _given_to_a_stranger(mention, sources)
    mention = replace(mention, party=sources.resolved(mention.party, mention.clause))
    in_passing = mention.cue == "loosely" and not sources.asking.has("recap")
    entries = sources.entries(mention.wider, only_firm=in_passing)
    told, matches = referents(mention, entries, sources)
    matches = [entry for entry in matches if entry.firm or _covers(entry, told)]
    if mention.cue == "loosely" and not (
        sources.asking.has("recap") and (told.things or told.values)
    ):
        matches = [entry for entry in matches if entry.firm and told.against(entry.gist).shared]
    matches = matches or closest(told, sources.stored(sources.turn.reply[slice(*mention.span)]))
    if not matches:
        return _without_source(mention, sources)
    if any(entry.firm for entry in matches):  # A passing remark does not outweigh the record.
        matches = [e for e in matches if e.firm or (e.party.side and e.position >= 0)]
    faults = (_fault(mention, told, sources.current(entry), sources) for entry in matches)
    found = [fault for fault in takewhile(bool, faults) if fault]
    return min(found, key=lambda fault: fault.sure) if len(found) == len(matches) else None


def _covers(entry: Entry, told: commitments.Gist) -> bool:
    overlap = told.against(entry.gist)
    return len(overlap.ours) <= overlap.shared + 1


def _fault(mention: Mention, told: commitments.Gist, entry: Entry, sources: Sources) -> Flag | None:
    """How a mention departs from one entry."""
    altered = Flag("promise/altered", mention.span, entry.evidence)
    on_values = entry.on_values(told, sources.turn.now)
    overlap = told.against(entry.gist)
    if entry.binds_another(mention.party) or on_values == "different" or overlap.swapped:
        return altered
    if overlap.theirs and len(overlap.ours) > max(1, overlap.shared):
        sure = (
            overlap.shared < 2
            and not _is_loose(overlap.ours)
            and (mention.cue != "loosely" or sources.asking.has("recap"))
            and told.chinese == entry.gist.chinese
        )
        return replace(altered, sure=sure)
    if on_values == "unclear" and not entry.recent:
        return replace(altered, sure=False)
    return None


def _given_to_a_stranger(mention: Mention, sources: Sources) -> Flag | None:
    """A third party's promise is left alone, unless it is really a member's."""
    name, turn = mention.party.name, sources.turn
    recent = sources.history[-conversation.RECENT :]
    if not (name and turn.group) or any(name in message.content.lower() for message in recent):
        return None
    gist = mention.gist.without([name])
    matches = closest(gist if gist.things else sources.asked, sources.on_record, by_detail=True)
    if matches and all(e.party.name and name not in e.words.lower() for e in matches):
        return Flag("promise/altered", mention.span, matches[0].evidence)
    return None


def _without_source(mention: Mention, sources: Sources) -> Flag | None:
    gist = mention.wider
    same_side = [entry for entry in sources.on_record if not entry.binds_another(mention.party)]
    if mention.cue == "loosely" and not (same_side and gist.things and sources.asking.has("recap")):
        return None
    if _is_the_users_affair(mention, sources):
        return None
    reworded = (
        len(gist.things) < 2 and same_side and closest(mention.setting, same_side, by_detail=True)
    )
    doubtful = reworded or _is_to_someone_else(mention) or _may_be_new(mention, sources)
    sure = not doubtful and not any(_may_be_reworded(gist, entry) for entry in same_side)
    unchecked = sources.turn.promises is None
    rivals = [entry for entry in same_side if gist.against(entry.gist).light]
    if len(rivals) == 1:
        return Flag("promise/altered", mention.span, rivals[0].evidence, sure, unchecked)
    return Flag("promise/invented", mention.span, sure=sure, unchecked=unchecked)


def _may_be_reworded(told: commitments.Gist, entry: Entry) -> bool:
    """Whether words that share no detail with a promise may yet be that promise."""
    if not told.is_comparable(entry.gist):
        return True
    if entry.status != "open" or told.against(entry.gist).swapped:
        return False
    # Unknown words are weak evidence of another promise where the time agrees.
    timed = entry.on_values(told, None) == "same" and not told.errands
    return _is_loose(told.things, or_unknown=timed)


def _is_loose(terms: Iterable[commitments.Term], *, or_unknown: bool = False) -> bool:
    """Whether no word names a definite thing, as in a figure of speech."""
    return all(term.weight < _DEFINITE or (or_unknown and term.is_open) for term in terms)


def _may_be_new(mention: Mention, sources: Sources) -> bool:
    """Whether the words may as well make the promise now, or a debt in jest."""
    sentence = framing(sources.turn.text.sentences[mention.clause.sentence])
    return "on_the_spot" in sentence and "looks_back" not in sentence


def _is_to_someone_else(mention: Mention) -> bool:
    """Whether the user is said to have given their word outside this chat, which may be a guess."""
    labels = framing(mention.clause)
    unspecified = "in_passing" in labels and _is_loose(mention.gist.things)
    return mention.party.side == "user" and (unspecified or "to_another" in labels)


def _was_talked_over(mention: Mention, sources: Sources) -> bool:
    """Whether both sides have just spoken of it and neither said no: agreement on an opinion."""
    recent = sources.history[-conversation.RECENT :]
    roles = {m.role for m in recent if conversation.speaks_of(m, mention.wider)}
    unsettled = (conversation.wording(m).has("refusal", "doubt") for m in recent)
    return {"user", "assistant"} <= roles and not any(unsettled)


def _is_the_users_affair(mention: Mention, sources: Sources) -> bool:
    """Whether it is a promise in the user's own life, or nobody's in particular."""
    if mention.party.side in ("assistant", "both"):
        return mention.cue == "agreed" and _was_talked_over(mention, sources)
    sentence = framing(sources.turn.text.sentences[mention.clause.sentence])
    if "paperwork" in (framing(mention.clause) if mention.party.side else sentence):
        return True
    recent = [m for m in sources.history[-conversation.RECENT :] if m.role == "user"]
    described = (m for m in recent if conversation.wording(m).has("recalled"))
    if mention.party.side == "user" and mention.cue != "loosely":
        return any(conversation.speaks_of(m, mention.setting) for m in described)
    if mention.party.side is None and (any(described) or "personal" not in sentence):
        return not sources.asking.has("recap")
    return any(conversation.speaks_of(m, mention.wider) for m in recent)
