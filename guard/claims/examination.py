"""From a reply and its sources to a ruling on each claim that does not stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from guard.claims.alignment import Alignment, Ruling
from guard.claims.archive import Archive
from guard.claims.sources import Person, Source
from guard.claims.spotting import CUES, Claim, Spotter
from guard.claims.weighing import at_stake
from guard.text import Clause, Text

_SLOT_KEYS = ("live", "move", "work", "hometown", "name")


@dataclass(frozen=True)
class Knowledge:
    """All that a reply may draw on."""

    remembered: Sequence[Source] = ()
    conversation: Archive = field(default_factory=Archive)
    now: datetime | None = None

    def bearing_on(self, claim: Claim) -> list[Source]:
        """The sources that could back or belie a claim, oldest first."""
        said = claim.proposition
        keys = {term.key for term in said.terms if term.weight > 0.2}
        if said.of_kind("place", "job") or not said.implied.isdisjoint(_SLOT_KEYS):
            keys.update(_SLOT_KEYS)
        return [*self.remembered, *self.conversation.search(keys)]

    def rule_on(self, claim: Claim, reply: Text, more: Sequence[Source] = ()) -> Ruling | None:
        """What is wrong with a claim, if anything, in the light of these and some more sources."""
        terms = at_stake(claim, reply)
        if not terms:
            return None
        return Alignment(claim, terms, reply, [*more, *self.bearing_on(claim)], self.now).ruling()


def find_claims(
    reply: Text, asked: Text, addressee: Person, people: Mapping[str, Person], known: Knowledge
) -> Iterator[Claim]:
    """A reply's claims, and then its mere mentions of what is private, over or known by name."""
    spotter = Spotter(reply, addressee, people)
    request = {hit.label for hit in asked.hits(CUES)}
    if "fiction" not in request and ("biography" in request or not asked.commissions):
        yield from spotter.claims(quizzed="quiz" in request)
        yield from spotter.mentions(_delicate(reply, known.remembered))
    elif any(source.private for source in known.remembered):  # A poem can give a secret away.
        yield from spotter.mentions(reply.clauses)


def _delicate(reply: Text, remembered: Sequence[Source]) -> list[Clause]:
    if any(source.private or source.superseded for source in remembered):
        return reply.clauses
    names = [name for source in remembered for name in source.gist.names if name in reply.own]
    return [c for c in reply.clauses if any(name in c.own for name in names)] if names else []
