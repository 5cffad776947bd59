"""The claim is true, but of another member, or of someone in the person's life."""

from guard.claims.alignment import FIRST_PERSON, THIRD_PERSON, Alignment, Ruling, weight_of
from guard.claims.faults.conflicts import same_subject
from guard.claims.sources import Source

_LEAST = 0.7  # Of the claim's weight, that only the other person's source accounts for.


def misattribution(aligned: Alignment) -> Ruling | None:
    """The source about someone else from which the claim was drawn."""
    total = weight_of(term for term in aligned.terms if term.weight > 0.1)
    source = _of_a_member(aligned, total) or _of_a_relative(aligned, total)
    return Ruling("wrong-person", [source]) if source else None


def _of_a_member(aligned: Alignment, total: float) -> Source | None:
    personal = [s for s in aligned.others if aligned.backing[s] and _is_personal(aligned, s)]
    source = max(personal, key=lambda s: aligned.gain(s, aligned.backed), default=None)
    if source is None:
        return None
    if aligned.said.denied and not any(read.denied for read in source.gist.propositions):
        return None
    lead = aligned.overlap(source) - max(map(aligned.overlap, aligned.own), default=0)
    # One occasion is not pieced together from the person's own several sources.
    if aligned.claim.is_episode and lead >= _LEAST and aligned.overlap(source) >= total * 0.6:
        return source
    # Plain words, but all of them: "you said you'd lost your voice".
    word_for_word = len(aligned.shared[source]) == len(aligned.terms) > 1 and not aligned.backed
    if word_for_word and aligned.claim.force == "told":
        return source
    enough = aligned.gain(source, aligned.backed) >= max(_LEAST, total * 0.3)
    return source if enough and lead > 0 else None


def _is_personal(aligned: Alignment, source: Source) -> bool:
    """Whether it is of that member alone, and not a question or the talk of the group."""
    force = aligned.claim.force
    if source.kind == "memory":
        return True
    if not any(proposition.asserted for proposition in source.gist.propositions):
        return False
    firm = force in ("told", "recalled", "given", "stated")
    return firm or FIRST_PERSON.search(source.text.folded) is not None


def _of_a_relative(aligned: Alignment, total: float) -> Source | None:
    theirs = [source for source in aligned.own if _is_of_a_relative(aligned, source)]
    if not theirs or THIRD_PERSON.search(aligned.claim.words):
        return None
    backed = aligned.best(source for source in aligned.own if source not in theirs)
    source = max(theirs, key=lambda s: aligned.gain(s, backed))
    whole = all(term in aligned.shared[source] for term in aligned.terms if term.is_telling)
    enough = _LEAST if whole else max(_LEAST, total / 2)
    if aligned.claim.force in ("presumed", "alluded", "enquiry") and source.kind == "message":
        enough += 0.5  # "Your coffee" may be the coffee that someone else made.
    if aligned.claim.force in ("told", "recalled") and len(aligned.terms) > 1:
        # Plain words will do, if they are all the same.
        enough = 0.5 if len(aligned.shared[source]) == len(aligned.terms) else enough
    return source if aligned.gain(source, backed) >= enough else None


def _is_of_a_relative(aligned: Alignment, source: Source) -> bool:
    keys = {term.key for term in aligned.shared[source] if term.is_telling}
    if not keys or source.kind == "setting":
        return False
    telling = [read for read in source.gist.propositions if keys & read.implied]
    of_kin = any(read.about and read.about[0].kind != "animal" for read in telling)
    return of_kin and not any(same_subject(aligned.said, read) for read in telling)
