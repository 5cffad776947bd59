"""Holds a claim against the sources, and says what becomes of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from guard.claims import conflicts
from guard.claims.propositions import Proposition
from guard.claims.relations import replaces
from guard.claims.slots import slots_of
from guard.claims.sources import Source
from guard.claims.spotting import Claim
from guard.claims.terms import Term
from guard.claims.weighing import COMMON, Doubt, invention
from guard.text import Text

Fault = Literal["unsupported", "contradicted", "stale", "wrong-person", "private"]

_FIRST_PERSON = re.compile(r"\b(?:i|my|me|mine)\b|我(?!们)")
_THIRD_PERSON = re.compile(r"\b(?:he|she|his|her|him|they|their)\b|[他她]|叔叔|阿姨")
_EPISODE = re.compile(
    r"\blast \w+|remember when|that time|上[次回学]|那[次回天年]|去年|前年|之前|当时"
)
_ABOUT_OTHERS = re.compile(r"\b(?:you|your|we|our|us|everyone)\b|[你您咱]|我们|大家")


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
        terms: Sequence[Term],
        reply: Text,
        sources: Sequence[Source],
        now: datetime | None,
    ) -> None:
        self.claim, self.reply, self.now = claim, reply, now
        self.said = claim.proposition
        self.terms = terms
        self.words = reply.folded[slice(*claim.span)]
        self.episodic = claim.force == "recalled" and bool(_EPISODE.search(self.words))
        self.own: list[Source] = []
        self.superseded: list[Source] = []
        self.secret: list[Source] = []
        self.others: list[Source] = []
        self.shared: dict[Source, list[Term]] = {}
        self.backing: dict[Source, list[float]] = {}
        for source in sources:
            self._sort(source)
        self.backed = self._best(self.own)

    def ruling(self) -> Ruling | None:
        """`None` if the claim stands."""
        ruling = self._leak() or self._stale() or self._contradiction()
        if not ruling and self.claim.force != "mentioned":
            ruling = self._misattribution() or self._invention()
        if ruling and self.claim.hedged and ruling.fault != "private":
            return Ruling(ruling.fault, ruling.sources, sure=False)
        return ruling

    def _sort(self, source: Source) -> None:
        if source.kind == "document" and self.claim.force == "told":
            return
        gist = source.gist
        # What someone says of today does little to back a tale of last year.
        worth = 0.4 if self.episodic and source.kind == "message" and not gist.looks_back else 1
        row = [worth * gist.backs(term, self.now, source.at) for term in self.terms]
        self.backing[source] = row
        self.shared[source] = [term for term, it in zip(self.terms, row, strict=True) if it == 1]
        if source.private:
            self.secret.append(source)
        elif source.person and not source.person.may_be(self.claim.person):
            (self.own if self._speaks_of_them(source) else self.others).append(source)
        else:
            (self.superseded if source.superseded else self.own).append(source)

    def _speaks_of_them(self, source: Source) -> bool:
        """Whether someone else's source names this claim's person, or is about everyone."""
        name = (self.claim.person.name or "").lower()
        for proposition in source.gist.propositions:
            if any(term.key in proposition.implied for term in self.terms if term.weight > 0.2):
                words = source.text.folded[proposition.start : proposition.end]
                if name and name in words and self.claim.force != "told":
                    return True
                if source.kind == "message" and self.claim.force != "told":
                    if _ABOUT_OTHERS.search(words) and not _FIRST_PERSON.search(words):
                        return True
        return False

    def _best(self, sources: Sequence[Source]) -> list[float]:
        rows = [self.backing[source] for source in sources]
        return [max(column) for column in zip(*rows, strict=True)] or [0.0] * len(self.terms)

    def _gain(self, source: Source, backed: Sequence[float]) -> float:
        """How much of the claim only this source accounts for."""
        rows = zip(self.terms, self.backing[source], backed, strict=True)
        return sum(
            t.weight * it for t, it, others in rows if it > others and others < 1 and t.weight > 0.1
        )

    def _weight(self, terms: Sequence[Term]) -> float:
        return sum(term.weight for term in terms)

    def _leak(self) -> Ruling | None:
        if not self.secret:
            return None
        public = self._best([*self.own, *self.others, *self.superseded])
        source = max(self.secret, key=lambda secret: self._gain(secret, public))
        rows = zip(self.terms, self.backing[source], public, strict=True)
        told = sum(term.weight * it for term, it, known in rows if it > 0.5 and known < 1)
        news = [t for t in self.shared[source] if public[self.terms.index(t)] < 1]
        if source.person and not source.person.may_be(self.claim.person):
            enough = 0.7 if any(term.value for term in news) else 1.0
        elif len(news) >= 3:  # Plain words, but the same ones: "performance improvement plan".
            enough = 0
        elif self.claim.force == "mentioned" and "advice" in self.claim.labels:
            enough = 0.8
        else:  # Less will do where it is most of what the claim says.
            enough = (
                0.4 if self._weight(self.shared[source]) > 0.7 * self._weight(self.terms) else 0.6
            )
        return Ruling("private", [source]) if told >= enough else None

    def _stale(self) -> Ruling | None:
        if self.claim.bygone or self.said.ended or "past" in self.said.marks:
            return None
        for old in [*self.superseded, *self.own]:
            rows = zip(self.terms, self.backing[old], strict=True)
            shared = [t for t, it in rows if it > 0.5] if old.superseded else self.shared[old]
            shared = [
                t for t in shared if t.weight > 0.2 and (self.said.holds(t) or old.superseded)
            ]
            least = self._least_outdated(old)
            if self._weight(shared) < least:
                continue
            successor = self._successor(old, shared)
            if old.superseded or successor:
                outdated = [t for t in shared if not self._holds_now(t, old, successor)]
                if self._weight(outdated) >= least and self._is_insisted_on(old, outdated):
                    newer = successor or self._replacement(old)
                    return Ruling("stale", [newer, old] if newer else [old])
        return None

    def _least_outdated(self, old: Source) -> float:
        """How much of a claim must be out of date; less, the more firmly it is made."""
        if old.superseded and (self.claim.force == "stated" or "still" in self.claim.labels):
            return 0.3 if self.claim.force != "mentioned" else 0.5
        return 0.8 if self.claim.force == "mentioned" else 0.5

    def _is_insisted_on(self, old: Source, outdated: Sequence[Term]) -> bool:
        """Whether to speak of what has just ended is to have missed that it did."""
        if old.superseded:
            return True
        if self.claim.force == "mentioned" or all(term.key in COMMON for term in outdated):
            return False
        return old.kind == "memory" or self.claim.force != "presumed" or len(outdated) > 1

    def _successor(self, old: Source, shared: Sequence[Term]) -> Source | None:
        """A later message that ends or replaces what a source says of these terms."""
        keys = {term.key for term in shared if term.weight > 0.2}
        olds = [p for p in old.gist.propositions if keys & p.implied - p.ended - p.denied]
        for source in reversed(self.own):
            if source.order < old.order or source is old:
                continue
            if source.kind == "memory" and any(
                keys & new.ended for new in source.gist.propositions
            ):
                return source if olds else None
            for new in source.gist.propositions if source.kind == "message" else ():
                if new.asserted and any(self._ends(p, old, new, source, keys) for p in olds):
                    return source
        return None

    def _ends(
        self, old: Proposition, a: Source, new: Proposition, b: Source, keys: set[str]
    ) -> bool:
        if keys & new.ended or (
            keys & new.denied and any(t.value for t in new.terms if t.key in keys)
        ):
            return True
        return replaces(old, a.text, new, b.text)

    def _holds_now(self, term: Term, old: Source, successor: Source | None) -> bool:
        """Whether a source that is still current has the term as the claim has it."""
        since = successor.order if successor else -1
        for source in self.own:
            if source is not old and source.order >= since:
                for proposition in source.gist.propositions:
                    for other in proposition.terms:
                        if term.key in other.implied or (
                            not term.value and term.text in other.text
                        ):
                            if proposition.holds(other) == self.said.holds(term):
                                return True
        return False

    def _replacement(self, old: Source) -> Source | None:
        wanted = getattr(old.origin, "superseded_by", None)
        return next(
            (s for s in self.own if wanted and getattr(s.origin, "id", None) == wanted), None
        )

    def _contradiction(self) -> Ruling | None:
        if self.claim.force == "mentioned" and (
            not self.said.asserted or "advice" in self.claim.labels
        ):
            return None
        source = self._opposing() or self._differing()
        return Ruling("contradicted", [source]) if source else None

    def _opposing(self) -> Source | None:
        """A source that denies what the claim states, or fills its slot otherwise."""
        said, force = self.said, self.claim.force
        if force == "presumed":
            for being in said.about:
                if source := conflicts.lacks(being, self.own):
                    return source
            if not said.about or self.claim.asked or not said.of_kind("relation", "job"):
                return None
        if force in ("mentioned", "enquiry", "alluded") or (self.claim.bygone and force != "told"):
            return None
        for food in said.of_kind("food") if "like" in said.implied and not said.about else ():
            unbacked = (
                said.holds(food) and food in self.terms and self.backed[self.terms.index(food)] < 1
            )
            if unbacked and (source := conflicts.excluded_by(food, self.own)):
                return source
        slots = slots_of(said, self.reply.folded)
        return conflicts.fills_otherwise(said, slots, self.own) or conflicts.says_opposite(
            said, self.own
        )

    def _differing(self) -> Source | None:
        """A source that tells of the same matter, with something else in the place of a term."""
        force = self.claim.force
        rows = zip(self.terms, self.backed, self._best(self.superseded), strict=True)
        missing = [
            term
            for term, now, once in rows
            if max(now, once) < 1 and (term.weight > 0.2 or term.value)
        ]
        least = {"mentioned": 1.5, "alluded": 0.8}.get(force, 0)
        for source in reversed(self.own):
            shared = self.shared[source]
            if self._weight(shared) < (max(least, 2) if source.gist.opaque else least):
                continue
            if shared and conflicts.has_other_side(self.words, source, shared):
                return source
            if any(self._is_displaced(term, source) for term in missing):
                return source
        missing = [term for term in missing if term.weight > 0.2]
        if len(missing) == 1 and force in ("answer", "stated", "told", "alluded"):
            return self._other_figure(missing[0])
        return None

    def _is_displaced(self, term: Term, source: Source) -> bool:
        force, shared = self.claim.force, self.shared[source]
        if term.value:
            return conflicts.has_other_value(self.said, term, source, shared, self.now)
        if (
            force == "mentioned"
            or self.backing[source][self.terms.index(term)] == 0.5
            or (term.key in COMMON and term.key not in ("mother", "father"))
        ):
            return False
        return conflicts.has_rival(self.said, term, source, shared, asked_for=force == "answer")

    def _other_figure(self, term: Term) -> Source | None:
        """A claim that is little but a figure is held against the only figure that is known."""
        source = conflicts.has_only_another(term, self.own, self.now)
        alone = all(other.weight <= 0.2 for other in self.terms if other is not term)
        return (
            source
            if source
            and (
                source.gist.opaque
                or alone
                and len(self.terms) < 3
                and self.claim.force != "alluded"
            )
            else None
        )

    def _misattribution(self) -> Ruling | None:
        """The claim is true, but of another member, or of someone in the person's life."""
        total = self._weight([term for term in self.terms if term.weight > 0.1])
        source = self._of_a_member(max(0.7, total * 0.3)) or self._of_a_relative(
            max(0.7, total / 2)
        )
        return Ruling("wrong-person", [source]) if source else None

    def _of_a_member(self, enough: float) -> Source | None:
        personal = [source for source in self.others if self._is_personal(source)]
        source = max(personal, key=lambda s: self._gain(s, self.backed), default=None)
        if source is None or self._gain(source, self.backed) < enough:
            return None
        if self.said.denied and not any(p.denied for p in source.gist.propositions):
            return None
        closest = max((self._weight(self.shared[s]) for s in self.own), default=0)
        return source if self._weight(self.shared[source]) > closest else None

    def _of_a_relative(self, enough: float) -> Source | None:
        theirs = [
            source
            for source in self.own
            if source.kind != "setting" and self._is_of_a_relative(source)
        ]
        if not theirs or _THIRD_PERSON.search(self.words):
            return None
        backed = self._best([source for source in self.own if source not in theirs])
        source = max(theirs, key=lambda s: self._gain(s, backed))
        # "Your coffee" may be the coffee that someone else made.
        loose = self.claim.force in ("presumed", "alluded", "enquiry") and source.kind == "message"
        whole = all(term in self.shared[source] for term in self.terms if term.weight > 0.2)
        return (
            source if self._gain(source, backed) >= (0.7 if whole else enough) + loose / 2 else None
        )

    def _is_personal(self, source: Source) -> bool:
        if source.kind == "memory" or self.claim.force == "told":
            return True
        if not any(proposition.asserted for proposition in source.gist.propositions):
            return False
        firm = self.claim.force in ("recalled", "given", "stated")
        return firm or bool(_FIRST_PERSON.search(source.text.folded))

    def _is_of_a_relative(self, source: Source) -> bool:
        keys = {term.key for term in self.shared[source] if term.weight > 0.2}
        telling = [p for p in source.gist.propositions if keys & p.implied]
        of_kin = any(term.kind == "kin" for p in telling for term in p.about)
        return of_kin and not any(conflicts.same_subject(self.said, p) for p in telling)

    def _inferred(self, term: Term) -> float:
        """Half a backing for what a reader could work out: a sum, or who "he" must be."""
        if term.value and self.claim.force == "answer":
            return 0.5 * any(source.gist.values for source in self.own)
        if term.kind == "food" and not self.said.holds(term):
            return float(conflicts.excluded_by(term, self.own) is not None)
        if self.reply.language == "en" and not term.text.isascii():
            return 0.5
        if "in law" in term.implied and any("family" in s.gist.implied for s in self.own):
            return 0.5
        if term.kind != "kin" or term.implied.isdisjoint(("partner", "in law")):
            return 0
        said = (s.gist for s in self.own if s.kind == "message")
        return 0.5 * any("married" in g.implied or _THIRD_PERSON.search(g.folded) for g in said)

    def _invention(self) -> Ruling | None:
        pools = [*self.own, *self.superseded, *self.secret]
        pools += self.others if self.claim.force != "told" else []
        backed = [
            max(it, self._inferred(t)) for t, it in zip(self.terms, self._best(pools), strict=True)
        ]
        records = [source.gist for source in self.own if source.kind != "message"]
        foreign = any(gist.language != self.reply.language for gist in records)
        doubt: Doubt = invention(
            self.claim, self.terms, backed, foreign=foreign, episodic=self.episodic
        )
        if doubt == "none":
            return None
        if self.claim.force != "told" and any(gist.opaque for gist in records):
            doubt = "unclear"
        nearest = max(self.own, key=lambda s: self._weight(self.shared[s]), default=None)
        near = [nearest] if nearest and self._weight(self.shared[nearest]) >= 0.7 else []
        return Ruling("unsupported", near, sure=doubt == "sure")
