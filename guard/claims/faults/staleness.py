"""The claim was true once: its source is superseded, or has been corrected since."""

import re
from collections.abc import Sequence
from heapq import nlargest

from guard.claims.alignment import Alignment, Ruling, weight_of
from guard.claims.relations import replaces
from guard.claims.sources import Source
from guard.claims.terms import Term

_MOST_CLAUSES = 10  # In longer texts, only a correction that names the old value is seen.
_MOST_SOURCES = 4  # That the claim draws on, and that may have been corrected.
_STILL = re.compile(r"\bstill\b|还在|仍")
_TAKES_BACK = re.compile(r"\b(?:i meant?|typo|correction|make that)\b|[打说写记]错|口误|手滑|更正")


def staleness(aligned: Alignment) -> Ruling | None:
    """What took the old source's place, if that is known, and then the old source."""
    said = aligned.said
    if aligned.claim.bygone or said.ended or "past" in said.marks:
        return None
    drawn_on = nlargest(_MOST_SOURCES, filter(aligned.shared.get, aligned.own), aligned.overlap)
    for old in [*aligned.superseded, *drawn_on]:
        drawn, least = _drawn_from(aligned, old), _least(aligned, old)
        if weight_of(drawn) < least:
            continue
        successor = _successor(aligned, old, {term.key for term in drawn})
        if old.superseded or successor:
            outdated = [term for term in drawn if not _holds_now(aligned, term, old, successor)]
            if weight_of(outdated) >= least and _is_insisted_on(aligned, old, outdated):
                newer = successor or next((s for s in aligned.own if s.succeeds(old)), None)
                return Ruling("stale", [newer, old] if newer else [old])
    return _kept_up(aligned)


def _kept_up(aligned: Alignment) -> Ruling | None:
    """The claim says that something goes on, and all that is known of it is that it ended."""
    claim, said = aligned.claim, aligned.said
    keys = {term.key for term in said.terms}
    goes_on = _STILL.search(claim.words) or said.terms[0].key in ("live", "work")
    if claim.force != "stated" or not goes_on or said.denied:
        return None
    sources = [source for source in aligned.own if keys & source.gist.implied]
    reads = [read for source in sources for read in source.gist.propositions if keys & read.implied]
    over = all(
        keys <= read.ended and read.asserted and "planned" not in read.marks for read in reads
    )
    return Ruling("stale", sources[-1:]) if sources and over else None


def _drawn_from(aligned: Alignment, old: Source) -> list[Term]:
    if old.superseded:
        return [term for term, it in aligned.backing[old].items() if it > 0.5 and term.is_telling]
    return [term for term in aligned.shared[old] if term.is_telling and aligned.said.holds(term)]


def _least(aligned: Alignment, old: Source) -> float:
    """How much of a claim must be out of date; less, the more firmly it is made."""
    claim = aligned.claim
    if old.superseded and (claim.force == "stated" or "still" in claim.labels):
        return 0.5 if claim.force == "mentioned" else 0.3
    return 0.8 if claim.force == "mentioned" else 0.5


def _is_insisted_on(aligned: Alignment, old: Source, outdated: Sequence[Term]) -> bool:
    """Whether to speak of what has just ended is to have missed that it did."""
    force = aligned.claim.force
    if old.superseded:
        return True
    if force == "mentioned" or all(term.is_common for term in outdated):
        return False
    return old.kind == "memory" or force != "presumed" or len(outdated) > 1


def _successor(aligned: Alignment, old: Source, keys: set[str]) -> Source | None:
    """The latest source that ends or replaces what an older one says of these terms."""
    later = (s for s in reversed(aligned.own) if s.order >= old.order and s is not old)
    return next((source for source in later if _outdates(source, old, keys)), None)


def _outdates(source: Source, old: Source, keys: set[str]) -> bool:
    if source.kind not in ("memory", "message"):
        return False
    held = [p for p in old.gist.propositions if keys & p.implied - p.ended - p.denied][-2:]
    news = [new for new in source.gist.propositions if new.asserted] if held else []
    if any(keys & new.ended for new in news):
        return True
    # Memories come in no order, so only a message can be known to be the later.
    if source.kind != "message" or len(old.gist.propositions) > _MOST_CLAUSES:
        return False
    return _takes_back(source, old, keys) or any(
        any(term.value and term.key in keys & new.denied for term in new.terms)
        or any(replaces(p, old.text, new, source.text) for p in held)
        for new in news[:_MOST_CLAUSES]
    )


def _takes_back(source: Source, old: Source, keys: set[str]) -> bool:
    """Whether a message mends a slip in the one before with a bare word: 打错了，是七岁."""
    if old.kind != "message" or source.order != old.order + 1:
        return False
    if not _TAKES_BACK.search(source.gist.folded):
        return False
    right = [_sort(t) for t in source.gist.terms if t.weight >= 0.7 and t.key not in old.gist.keys]
    slips = [term for term in old.gist.terms if [_sort(term)] == right]
    return len(slips) == 1 and slips[0].key in keys


def _sort(term: Term) -> str:
    return term.value.kind if term.value else term.kind


def _holds_now(aligned: Alignment, term: Term, old: Source, successor: Source | None) -> bool:
    """Whether a source that is still current has the term as the claim has it."""
    since = successor.order if successor else 0
    return any(
        proposition.holds(other) == aligned.said.holds(term)
        for source in aligned.own
        if source is not old and source.order >= since
        for proposition in source.gist.propositions
        for other in proposition.terms
        if term.key in other.implied or (not term.value and term.text in other.text)
    )
