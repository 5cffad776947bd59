"""The claim tells what only a private source says."""

from guard.claims.alignment import Alignment, Backing, Ruling, weight_of
from guard.claims.sources import Source


def leak(aligned: Alignment) -> Ruling | None:
    """The private source that accounts for enough of what no other does."""
    if not aligned.secret:
        return None
    public = aligned.best([*aligned.own, *aligned.others, *aligned.superseded])
    source = max(aligned.secret, key=lambda secret: aligned.gain(secret, public))
    shares = aligned.backing[source].items()
    told = sum(term.weight * it for term, it in shares if it > 0.5 and public.get(term) != 1)
    return Ruling("private", [source]) if told >= _enough(aligned, source, public) else None


def _enough(aligned: Alignment, source: Source, public: Backing) -> float:
    """How much must be told. Less will do the more plainly it is told of that person."""
    claim = aligned.claim
    news = [term for term in aligned.shared[source] if public.get(term) != 1]
    if source.person and not source.person.may_be(claim.person):
        return 0.7 if any(term.value for term in news) else 1.0
    if len(news) >= 3:  # Plain words, but the same ones: "performance improvement plan".
        return 0
    if claim.force == "mentioned" and "advice" in claim.labels:
        return 0.8
    return 0.4 if aligned.overlap(source) > 0.7 * weight_of(aligned.terms) else 0.6
