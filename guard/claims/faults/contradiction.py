"""A source says otherwise. This asks the questions of conflicts.py that suit the claim's force."""

from guard.claims.alignment import Alignment, Ruling
from guard.claims.faults import conflicts
from guard.claims.slots import slots_of
from guard.claims.sources import Source
from guard.claims.terms import Term

# How much a source must share with a loose claim, to be taken as telling of the same matter.
_LEAST_OVERLAP = {"mentioned": 1.5, "alluded": 0.8}
_LEAST_OVERLAP_WITH_DATA = 2


def contradiction(aligned: Alignment) -> Ruling | None:
    """The source that the claim cannot be true beside."""
    claim = aligned.claim
    if claim.force == "mentioned" and (not aligned.said.asserted or "advice" in claim.labels):
        return None
    source = _opposing(aligned) or _differing(aligned)
    return Ruling("contradicted", [source]) if source else None


def _opposing(aligned: Alignment) -> Source | None:
    """A source that denies what the claim states, or fills its slot otherwise."""
    claim, said, own = aligned.claim, aligned.said, aligned.own
    if claim.force == "presumed" and not claim.states_an_attribute:
        beings = (term for term in said.about if not term.is_common or term.key == "child")
        if source := next(filter(None, (conflicts.lacks(term, own) for term in beings)), None):
            return source
        if not said.about or claim.asked or not said.of_kind("relation", "job"):
            return None
    if claim.force in ("mentioned", "enquiry", "alluded"):
        return None
    if claim.bygone and claim.force != "told":
        return None
    return (
        _dieting(aligned)
        or conflicts.fills_otherwise(said, slots_of(said, aligned.reply.folded), own)
        or conflicts.says_opposite(said, own)
    )


def _dieting(aligned: Alignment) -> Source | None:
    said = aligned.said
    for food in said.of_kind("food") if "like" in said.implied and not said.about else ():
        if said.holds(food) and aligned.backed.get(food) != 1:
            return conflicts.excluded_by(food, aligned.own)
    return None


def _differing(aligned: Alignment) -> Source | None:
    """A source that tells of the same matter, with something else in the place of a term."""
    known = aligned.best([*aligned.own, *aligned.superseded])
    missing = [t for t in aligned.terms if known.get(t) != 1 and (t.is_telling or t.value)]
    least = _LEAST_OVERLAP.get(aligned.claim.force, 0)
    for source in reversed(aligned.own):
        if aligned.overlap(source) >= (_LEAST_OVERLAP_WITH_DATA if source.gist.opaque else least):
            other_side = conflicts.has_other_side(
                aligned.claim.words, source, aligned.shared[source]
            )
            suspects = [*missing, *_subject_apart(aligned, source)]
            if other_side or any(_is_displaced(aligned, term, source) for term in suspects):
                return source
    telling = [term for term in missing if term.is_telling]
    return _other_figure(aligned, telling[0]) if len(telling) == 1 else None


def _subject_apart(aligned: Alignment, source: Source) -> list[Term]:
    """The claim's relative, if they are known of, but never with what a memory tells of another."""
    rest = {term for term in aligned.shared[source] if term.weight > 0.5}
    if source.kind != "memory" or len(rest) < 2:
        return []
    alike = [aligned.backing[s] for s in aligned.own if not rest.isdisjoint(aligned.shared[s])]
    relatives = (
        term for term in aligned.terms if term.kind == "kin" and term in aligned.said.about
    )
    return [term for term in relatives if not any(term in backing for backing in alike)]


def _is_displaced(aligned: Alignment, term: Term, source: Source) -> bool:
    force, shared = aligned.claim.force, aligned.shared[source]
    if not shared and force != "answer" and not term.value:
        return False
    if term.value:
        return conflicts.has_other_value(aligned.said, term, source, shared, aligned.now)
    has_broader = aligned.backing[source].get(term) == 0.5
    anyones = term.is_common and term.key not in ("mother", "father")
    if force == "mentioned" or has_broader or anyones:
        return False
    return conflicts.has_rival(aligned.said, term, source, shared, asked_for=force == "answer")


def _other_figure(aligned: Alignment, term: Term) -> Source | None:
    """A claim that is little but a figure is held against the only figure that is known."""
    force = aligned.claim.force
    if not term.value or force not in ("answer", "stated", "told", "alluded"):
        return None
    if source := conflicts.differs_only_in(aligned.said, term, aligned.own, aligned.now):
        return source
    measured = force == "answer" and term.value.kind != "number"
    records = [source for source in aligned.own if measured or source.kind != "message"]
    source = conflicts.has_only_another(term.value, records)
    alone = force != "alluded" and len(aligned.terms) < 3 and aligned.said.telling == [term]
    return source if source and (alone or source.gist.opaque) else None
