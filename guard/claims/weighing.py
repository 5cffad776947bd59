"""How much of a claim may be without a source before it counts as made up."""

import re
from collections.abc import Sequence
from typing import Literal

from guard.claims.spotting import Claim
from guard.claims.terms import Term
from guard.text import Text

Doubt = Literal["none", "unclear", "sure"]

# Nearly everyone has these, so to speak of them takes no knowledge of the person.
COMMON = frozenset(
    """family parent mother father friend colleague boss classmate neighbour partner child sibling
    pet teacher doctor therapist student mentor landlord house school phone computer
    workout sport game movie tv music book lesson
    ill injury medication therapy checkup insomnia migraine depression flu married""".split()
)
# Kinds that are a fact about someone by themselves.
_FACTS = frozenset(
    "name place kin animal job status marital diet sign year instrument condition language brand".split()
)
_OWNED = frozenset(
    {"name", "kin", "animal", "place", "instrument", "brand", "condition", "marital"}
)
_POLITE = frozenset({"叔叔", "阿姨"})  # How one speaks of a friend's parents.
_WHEN_TOLD = re.compile(" that | you|[跟和]我|[说提讲]")
_OWNER = re.compile("[你您]们?(?:家里?的?|[的那这])?|.{2,8}?[的家]|.{2,3}")
_NOUN_PHRASE = re.compile(
    r"(?:your|qq+'s|\S+'s)(?: (?!(?:and|or|is|are|was|were|has|have|to|for|with|that|when|as|by|a|an|the|before|after|into|about)\b)[\w'-]+){1,6}"
)


def at_stake(claim: Claim, reply: Text) -> list[Term]:
    """The terms that a claim vouches for."""
    terms = [
        term
        for term in claim.proposition.terms
        if term.text not in _POLITE or reply.folded[term.start - 1 : term.start] in ("你", "的")
    ]
    if claim.force == "told":  # A date beside the cue says when it was told.
        terms = [t for t in terms if not (t.value and _WHEN_TOLD.match(reply.folded, t.end))]
    if claim.force == "presumed":
        terms = _possessed(claim, terms, reply.folded)
    wordy = claim.force == "mentioned" and len(terms) > 2
    return terms if wordy or any(term.weight > 0.2 for term in terms) else []


def _possessed(claim: Claim, terms: list[Term], folded: str) -> list[Term]:
    """ "Your" vouches for its noun; for the rest of the clause only if that tells of a being."""
    start, end = claim.span
    telling = not claim.asked and claim.labels.isdisjoint(("advice", "iffy"))
    if "still" in claim.labels and "advice" not in claim.labels and "iffy" not in claim.labels:
        return terms
    if folded[start:end].isascii():
        phrase = _NOUN_PHRASE.match(folded, start, end)
        opens = start == 0 or not folded[start - 2 : start].strip().isalpha()
        if telling and opens or folded[start:end].endswith("of yours"):
            return terms
        return [term for term in terms if phrase and term.start < phrase.end()]
    if "是你" in folded[start:end]:
        return terms
    owner = _OWNER.match(folded, start, end)
    if not terms or not owner or terms[0].start > owner.end() + 2:
        return []
    return terms if telling and terms[0].is_being else _run(terms)


def _run(terms: list[Term]) -> list[Term]:
    """The first terms, for as long as they follow closely on each other."""
    run = terms[:1]
    for term in terms[1:5]:
        if term.start - run[-1].end > 2 or term.kind in ("relation", "act", "word"):
            break
        run.append(term)
    return run


def invention(
    claim: Claim, terms: Sequence[Term], backed: Sequence[float], *, foreign: bool, episodic: bool
) -> Doubt:
    """Whether what no source accounts for is a made-up detail.

    Where memories are in the other language, only what the concept table has can be compared.
    """
    missing = {
        t.key: (t, t.weight * (1 - it)) for t, it in zip(terms, backed, strict=True) if it < 1
    }
    lacking = [
        (t, w * (0.4 if _is_common(t, claim) else 1)) for t, w in missing.values() if t.weight > 0.2
    ]
    total = sum(term.weight for term in terms if term.weight > 0.2)
    tale = episodic and _sum(lacking) >= max(0.9, total * 0.45)
    if not tale and not _is_invented(claim, lacking, total):
        return "unclear" if claim.force in ("told", "recalled") and _sum(lacking) >= 0.6 else "none"
    if foreign:
        comparable = [
            (term, weight) for term, weight in lacking if not (term.is_open or term.value)
        ]
        if max(backed) == 1 or not _is_invented(claim, comparable, total):
            return "unclear"
    return "sure"


def _is_common(term: Term, claim: Claim) -> bool:
    """Anyone may have a teacher, but to be one is a fact."""
    if term.key not in COMMON:
        return False
    telling = [other for other in claim.proposition.terms if other.weight > 0.2]
    is_one = term.kind in ("job", "status", "marital") and telling == [term]
    return (
        not is_one
        or claim.force in ("presumed", "enquiry", "alluded")
        or "go" in claim.proposition.implied
    )


def _sum(lacking: Sequence[tuple[Term, float]]) -> float:
    return sum(weight for _, weight in lacking)


def _is_invented(claim: Claim, lacking: Sequence[tuple[Term, float]], total: float) -> bool:
    amount = _sum(lacking)
    share = amount / total if total else 0
    facts = [term for term, weight in lacking if term.kind in _FACTS and weight >= 0.9]
    known = sum(weight for term, weight in lacking if term.kind not in ("noun", "word", "act"))
    concrete = max((weight for _, weight in lacking), default=0) >= 0.6
    said = claim.proposition
    if claim.force in ("told", "recalled"):
        concrete = (concrete and (known > 0 or len(said.terms) < 4)) or amount >= 1.2
        return (
            bool(facts)
            or concrete
            and (share > 0.85 or amount >= 1 and share >= 0.45 or known >= 0.9 and share >= 0.3)
        )
    if claim.force == "answer":
        figures = [t.value.kind for t, weight in lacking if t.value and weight > 0.5]
        return bool(facts) or (bool(figures) and (figures != ["number"] or len(said.terms) == 1))
    if claim.force == "alluded":
        return False
    if claim.force == "given":
        return bool(facts) or known >= 0.7 and share >= 0.5
    if claim.force == "stated":
        if "figurative" in claim.labels and "past" not in said.marks:
            return False
        if "advice" in claim.labels and not said.marks & {"past"}:
            return bool(facts) and amount >= 1.5 and share >= 0.7
        liked = (
            bool(said.implied & {"like", "have", "play", "study", "work", "live"}) and known >= 0.8
        )
        return (bool(facts) or liked) and share >= 0.5 or known >= 1.2 and share >= 0.6
    if "iffy" in claim.labels:  # "If your dog barks" may be any dog; "your dog Rex" is not.
        return any(term.kind == "name" for term in facts) and bool(said.about)
    if claim.force == "enquiry":
        events = [t for t, w in lacking if t.kind in ("event", "condition") and w >= 0.8]
        return any(t.kind in _OWNED for t in facts) or bool(events) and share > 0.6
    return any(term.kind in _OWNED for term in facts) or known >= 1.4 and share >= 0.6
