"""The ways in which a source says otherwise: another value, a rival, or the opposite."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from guard.claims.propositions import Proposition
from guard.claims.slots import Slot, read_slots
from guard.claims.sources import Source
from guard.claims.terms import Term
from guard.text import values

# Kinds of which one member, put in the place of another, changes the fact.
_RIVALS = frozenset(
    """kin animal place job field language sign colour season side instrument sport food drink
    vehicle brand body condition year marital diet genre sex name outcome""".split()
)
_ATTITUDES = frozenset("like favourite dislike eat drink afraid allergy".split())
_DENIABLE = _ATTITUDES | {"have", "live", "work", "play", "speak", "study", "drive", "watch"}
_STATES = frozenset("status diet marital job animal vehicle condition".split())
_SIDE = re.compile(r"\b(?:left|right)(?= )|[左右]")
_SHUNNED = {"vegetarian": {"meat", "seafood"}, "vegan": {"meat", "seafood", "dairy", "egg"}}
_ANCHORED = 0.7


def same_subject(claim: Proposition, source: Proposition) -> bool:
    """Whether a source's clause may be about whomever the claim is about."""
    if not source.about:
        return True
    return any(
        ours.key in theirs.implied or theirs.key in ours.implied or theirs.text in ours.text
        for theirs in source.about
        for ours in claim.terms
    ) or any(t.key in source.implied for t in claim.terms if t.kind in ("kin", "name"))


def fills_otherwise(
    claim: Proposition, slots: Sequence[Slot], own: Sequence[Source]
) -> Source | None:
    """The latest source that gives another value to a slot, unless one gives it the same."""
    filled = [
        (source, theirs)
        for source in (own if slots else ())
        for read, theirs in source.text.read(read_slots)
        if bool(claim.about) == bool(read.about) and same_subject(claim, read) and read.asserted
    ]
    for slot in slots:
        rivals = [source for source, theirs in filled if theirs.name == slot.name]
        if rivals and not any(theirs.agrees_with(slot) for _, theirs in filled):
            return rivals[-1]
    return None


def has_rival(
    claim: Proposition, term: Term, source: Source, shared: Sequence[Term], *, asked_for: bool
) -> bool:
    """Whether a source that tells of the same matter has another of this kind in its place."""
    if term.kind not in _RIVALS:
        return False
    anchor = sum(
        other.weight * (0.5 if other.is_common and source.kind == "message" else 1)
        for other in shared
        if (other.kind != term.kind or (term.is_being and other.key in source.gist.keys))
        and (other.kind != "vague" or source.kind != "message")
    )
    same_verb = any(other.kind == "relation" for other in shared)
    if (
        anchor < _ANCHORED
        and not (asked_for and term.kind != "name")
        and not (same_verb and term.kind in ("sign", "season", "year", "sex"))
    ):
        return False
    return any(
        other.kind == term.kind
        and proposition.asserted
        and other.key not in claim.implied
        and term.key not in other.implied
        and proposition.holds(other) == claim.holds(term)
        for proposition in source.gist.propositions
        for other in proposition.terms
    )


def has_other_value(
    claim: Proposition, term: Term, source: Source, shared: Sequence[Term], now: datetime | None
) -> bool:
    """Whether a source that tells of the same matter has another number, date or time."""
    if not term.value or not claim.holds(term) or term.value.unit == "part":
        return False
    anchor = sum(other.weight for other in shared if not other.value)
    theirs = [
        other.value
        for proposition in source.gist.propositions
        for other in proposition.terms
        if other.value
        and proposition.holds(other)
        and _counts_alike(claim, term, proposition, other)
    ]
    own_age = term.value.kind == "age" and not any(
        t.is_being for t in [*claim.terms, *source.gist.terms]
    )
    if anchor < 0.5 and not own_age and not any(other.value for other in shared):
        return False
    return values.agreement(term.value, theirs, now, source.at) == "different"


def differs_only_in(
    claim: Proposition, term: Term, own: Sequence[Source], now: datetime | None
) -> Source | None:
    """The memory that has the claim's very words, however plain, around another figure."""
    frame = {other.key for other in claim.terms if not other.value}
    if not frame or not term.value or not claim.holds(term):
        return None
    for source in own:
        gist = source.gist
        alike = source.kind == "memory" and frame == {t.key for t in gist.terms if not t.value}
        if alike and values.agreement(term.value, gist.values, now, source.at) == "different":
            return source
    return None


def has_other_side(words: str, source: Source, shared: Sequence[Term]) -> bool:
    """Whether a source tells of the same knee or wrist, but on the other side."""
    for part in (term for term in shared if term.kind == "body"):
        ours = _SIDE.search(words)
        theirs = next(t for t in [*source.gist.terms, part] if part.key in t.implied)
        side = _SIDE.search(source.gist.folded, max(0, theirs.start - 6), theirs.end)
        if ours and side:
            return (ours[0] in ("left", "左")) != (side[0] in ("left", "左"))
    return False


def has_only_another(ours: values.Value, sources: Sequence[Source]) -> Source | None:
    """The source with the one figure of this sort that is known, if that is not this one."""
    if ours.kind in ("date", "clock", "duration", "ordinal"):
        return None
    known = [
        (s, value) for s in sources for value in s.gist.values if values.comparable(ours, value)
    ]
    ages = [(source, value) for source, value in known if value.kind == "age"]
    known = ages if ours.kind == "number" and len(ages) == 1 else known
    if len(known) == 1 and values.compare(ours, known[0][1]) == "different":
        return known[0][0]
    return None


def _counts_alike(claim: Proposition, ours: Term, source: Proposition, theirs: Term) -> bool:
    """Two plain numbers differ only if they count the same thing."""
    assert ours.value and theirs.value
    if ours.value.kind != "number" or theirs.value.kind != "number":
        return True
    a, b = _counted(claim, ours), _counted(source, theirs)
    if a is None or b is None:
        return a is None or sum(term.value is not None for term in source.terms) == 1
    return not a.implied.isdisjoint(b.implied)


def _counted(proposition: Proposition, number: Term) -> Term | None:
    following = (
        t
        for t in proposition.terms
        if 0 <= t.start - number.end <= 2 and t.kind not in ("value", "vague")
    )
    return next(following, None)


def says_opposite(claim: Proposition, own: Sequence[Source]) -> Source | None:
    """The source that denies what the claim affirms, or the other way round."""
    verbs = claim.implied & _DENIABLE
    for term in claim.terms:
        if term.weight < 0.5 or term.value or term in claim.about or term.key in claim.ended:
            continue
        for source, proposition in _latest_first(term, claim, own):
            agrees = claim.holds(term) == (term.key not in proposition.denied)
            # People say "no friends" and "my friends" in one breath.
            loosely_said = term.is_common and term.is_being and source.kind == "message"
            if agrees or loosely_said or term.key in proposition.ended:
                break
            if _same_verb(verbs, claim, proposition, term):
                return source
    return None


def _latest_first(
    term: Term, claim: Proposition, own: Sequence[Source]
) -> Iterator[tuple[Source, Proposition]]:
    """What has been asserted with the very same term, of the same subject."""
    for source in (source for source in reversed(own) if term.key in source.gist.keys):
        for read in reversed(source.gist.propositions):
            has_it = any(other.key == term.key for other in read.terms)
            if has_it and read.asserted and same_subject(claim, read):
                yield source, read


def excluded_by(term: Term, own: Sequence[Source]) -> Source | None:
    """The source that gives the person a diet in which a food has no place."""
    for source in reversed(own):
        for proposition in source.gist.propositions:
            for diet in proposition.of_kind("diet") if not proposition.about else ():
                shunned = _SHUNNED.get(diet.key, set())
                return source if proposition.holds(diet) and shunned & term.implied else None
    return None


def lacks(term: Term, own: Sequence[Source]) -> Source | None:
    """The source that says that the person has no such relative or pet, if it is the last word."""
    for source in reversed(own):
        for proposition in source.gist.propositions:
            if term.key in proposition.implied:
                telling = {t.key for t in proposition.terms if t.key in proposition.denied}
                return (
                    source
                    if proposition.asserted
                    and telling - {"have"} == {term.key}
                    and "have" in proposition.implied
                    else None
                )
    return None


def _same_verb(verbs: frozenset[str], claim: Proposition, source: Proposition, term: Term) -> bool:
    """Whether the denial is of the same thing. "Can't find my cat" does not deny the cat."""
    theirs = source.implied & _DENIABLE
    denier = claim if term.key in claim.denied else source
    others = [t for t in denier.terms if t.key in denier.denied and t.weight >= 0.3]
    other = source if denier is claim else claim
    if any(t.key not in other.implied and t.key not in _ATTITUDES for t in others):
        return False
    if "allergy" in verbs & theirs and term.key != "allergy":
        return False
    if verbs & _ATTITUDES and theirs & _ATTITUDES:
        return True
    if len(others) > 1 and theirs - {"have"} == verbs - {"have"}:
        return True
    if term.is_open or any(
        t.kind == "vague" and t.key in denier.denied and t.start < term.start for t in denier.terms
    ):
        return False
    return bool(verbs & theirs) or (
        not theirs - verbs and term.kind in _STATES and not verbs - {"have"}
    )
