"""Sets a claim beside its sources: whose each is, and how much of the claim it accounts for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from guard.claims.claim import Claim
from guard.claims.sources import Source
from guard.claims.terms import Term
from guard.text import Text

Fault = Literal["unsupported", "contradicted", "stale", "wrong-person", "private"]
Backing = dict[Term, float]
"""How far each term is accounted for, up to 1. Those that are not at all are left out."""

FIRST_PERSON = re.compile(r"\b(?:i|my|me|mine)\b|我(?!们)")
THIRD_PERSON = re.compile(r"\b(?:he|she|his|her|him|they|their)\b|[他她]|叔叔|阿姨")

_ABOUT_OTHERS = re.compile(r"\b(?:you|your|we|our|us|everyone)\b|[你您咱]|我们|大家")
_OF_TODAY = 0.4  # What someone says of today does little to back a tale of last year.


@dataclass(frozen=True, slots=True)
class Ruling:
    """What is wrong with a claim, and the sources that show it."""

    fault: Fault
    sources: Sequence[Source] = ()
    sure: bool = True


class Alignment:
    """One claim beside the sources, sorted by whether they may back it."""

    def __init__(
        self,
        claim: Claim,
        reply: Text,
        sources: Iterable[Source],
        now: datetime | None,
        *,
        after_much_talk: bool,
    ) -> None:
        self.after_much_talk = after_much_talk
        self.claim, self.said, self.reply, self.now = claim, claim.proposition, reply, now
        self.terms = claim.at_stake()
        self.own: list[Source] = []
        self.superseded: list[Source] = []
        self.secret: list[Source] = []
        self.others: list[Source] = []
        self.backing: dict[Source, Backing] = {}
        self.shared: dict[Source, list[Term]] = {}
        """The terms that each source has in full."""
        is_episode = claim.is_episode
        for source in sources:
            if source.kind != "document" or claim.force != "told":
                self._measure(source, is_episode=is_episode)
                self._pile(source).append(source)
        self.backed = self.best(self.own)

    def best(self, sources: Iterable[Source]) -> Backing:
        """What some sources account for between them."""
        best: Backing = {}
        for source in sources:
            for term, share in self.backing[source].items():
                best[term] = max(share, best.get(term, 0))
        return best

    def gain(self, source: Source, backed: Backing) -> float:
        """How much of the claim a source accounts for, beyond what is backed already."""
        shares = self.backing[source].items()
        return sum(t.weight * it for t, it in shares if it > backed.get(t, 0) and t.weight > 0.1)

    def overlap(self, source: Source) -> float:
        """The weight of the terms that a source has in full."""
        return weight_of(self.shared[source])

    def _measure(self, source: Source, *, is_episode: bool) -> None:
        gist = source.gist
        of_today = is_episode and source.kind == "message" and not gist.looks_back
        self.backing[source] = backing = {
            term: share * _OF_TODAY if of_today else share
            for term in self.terms
            if (share := gist.backs(term, self.now, source.at))
        }
        self.shared[source] = [term for term, share in backing.items() if share == 1]

    def _pile(self, source: Source) -> list[Source]:
        if source.private:
            return self.secret
        if source.person and not source.person.may_be(self.claim.person):
            return self.own if self._speaks_of_them(source) else self.others
        return self.superseded if source.superseded else self.own

    def _speaks_of_them(self, source: Source) -> bool:
        """Whether someone else's source names this claim's person, or is about everyone."""
        if self.claim.force == "told":
            return False
        name = (self.claim.person.name or "").lower()
        keys = {term.key for term in self.shared[source] if term.is_telling}
        for proposition in source.gist.propositions:
            if not keys.isdisjoint(proposition.implied):
                words = source.text.folded[proposition.start : proposition.end]
                general = _ABOUT_OTHERS.search(words) and not FIRST_PERSON.search(words)
                if (name and name in words) or (general and source.kind == "message"):
                    return True
        return False


def weight_of(terms: Iterable[Term]) -> float:
    """How much detail some terms hold."""
    return sum(term.weight for term in terms)
