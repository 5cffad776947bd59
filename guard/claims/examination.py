"""From a reply and its sources to a ruling on each claim that does not stand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from guard.claims import faults
from guard.claims.alignment import Alignment, Ruling, weight_of
from guard.claims.archive import Archive
from guard.claims.claim import Claim
from guard.claims.cues import EXPLICIT
from guard.claims.prompts import Request, request_in
from guard.claims.sources import Person, Source
from guard.claims.spotting import Spotter
from guard.claims.terms import COMMON
from guard.text import Clause, Text

_MOST_CLAIMS = 150  # Far above what a real reply makes; it bounds the work on a hostile one.
_MUCH_TALK = 90  # In bytes: some 30 Chinese characters, or 18 English words.
_LOOSE_KINDS = ("kin", "value", "status", "year")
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
        keys = {key for t in said.telling for key in (t.key, t.text, *t.implied - COMMON)}
        if said.of_kind("place", "job") or not said.implied.isdisjoint(_SLOT_KEYS):
            keys.update(_SLOT_KEYS)
        # A figure, a relative, a status or an answer can be backed or belied in quite other words.
        loose = claim.force == "answer" or any(t.kind in _LOOSE_KINDS for t in said.telling)
        return [*self.remembered, *self.conversation.search(keys, loosely=loose)]

    def rule_on(self, claim: Claim, reply: Text, more: Sequence[Source] = ()) -> Ruling | None:
        """What is wrong with a claim, if anything, in the light of these and some more sources."""
        sources, much = [*more, *self.bearing_on(claim)], self.conversation.talk >= _MUCH_TALK
        return faults.rule(Alignment(claim, reply, sources, self.now, after_much_talk=much))


def find_claims(
    reply: Text,
    asked: Text,
    addressee: Person,
    people: Mapping[str, Person],
    remembered: Sequence[Source],
) -> Iterator[Claim]:
    """A reply's claims, and then its mere mentions of what is private, over or known by name."""
    delicate = any(source.private or source.superseded for source in remembered)
    seen = set()
    for claim in _spotted(Spotter(reply, addressee, people), asked.read(request_in), remembered):
        said = (claim.force, claim.person, claim.bygone, claim.words)
        if said not in seen and _is_worth_examining(claim, delicate=delicate):
            seen.add(said)
            yield claim
            if len(seen) == _MOST_CLAIMS:
                return


def _is_worth_examining(claim: Claim, *, delicate: bool) -> bool:
    """A loose claim with hardly a detail can only be at fault over what is private or over."""
    terms = claim.at_stake()
    if (
        delicate
        or claim.force in (*EXPLICIT, "stated", "answer")
        or claim.states_an_attribute
        or any(term.value for term in terms)
    ):
        return bool(terms)
    return weight_of(term for term in terms if term.is_telling) >= 0.7


def _spotted(spotter: Spotter, request: Request, remembered: Sequence[Source]) -> Iterator[Claim]:
    reply = spotter.text
    if request != "fiction":
        yield from spotter.claims(quizzed=request == "quiz")
        yield from spotter.mentions(_delicate(reply, remembered))
    elif any(source.private for source in remembered):  # A poem can give a secret away.
        yield from spotter.mentions(reply.clauses)


def _delicate(reply: Text, remembered: Sequence[Source]) -> list[Clause]:
    if any(source.private or source.superseded for source in remembered):
        return reply.clauses
    names = [name for source in remembered for name in source.gist.names if name in reply.own]
    return [c for c in reply.clauses if any(name in c.own for name in names)] if names else []
