"""What can be wrong with a claim, one module a fault."""

from dataclasses import replace

from guard.claims.alignment import Alignment, Ruling
from guard.claims.faults.attribution import misattribution
from guard.claims.faults.contradiction import contradiction
from guard.claims.faults.invention import invention
from guard.claims.faults.leak import leak
from guard.claims.faults.staleness import staleness


def rule(aligned: Alignment) -> Ruling | None:
    """The most specific fault of a claim; `None` if it stands."""
    if ruling := leak(aligned):
        return ruling  # A hedge does not keep a secret.
    ruling = None if aligned.claim.joined else staleness(aligned) or contradiction(aligned)
    if not ruling and aligned.claim.force != "mentioned":
        ruling = misattribution(aligned) or invention(aligned)
    return replace(ruling, sure=False) if ruling and aligned.claim.hedged else ruling
