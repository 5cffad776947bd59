"""Finds the stretches of a reply that claim to know something about a person."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from guard.claims.claim import Claim, Force
from guard.claims.cues import EXPLICIT, QUALIFIERS, Opening, before_aside, cues_in, openings
from guard.claims.naming import Naming
from guard.claims.propositions import Proposition, read_clause
from guard.claims.sources import Person
from guard.claims.terms import terms_in
from guard.text import Clause, Hit, Span, Text

_LONGEST_SEQUEL = 2  # In clauses.
_LONGEST_ANSWER = 48
_PREAMBLE = 16  # An answer may follow a first sentence as short as "Of course!".

_YOU = re.compile(r"\byour?\b|[你您]|qq")
_GOES_ON = re.compile(r"(?:and |but )?(?:he|she|his|her|you|when you|where you|then)\b")
_NEW_SUBJECT = re.compile(
    r"i[ ']|[我这加合算对]|相当于|也就是|那(?![时次天会年])|今[天晚]|现在|最近|不知道"
)
_POINTS_BACK = re.compile(
    r"(?<!as )(?<!like )you (?:told|telling) me(?:$| that$| that on| so|(?: that)? yourself)"
    r"|(?:亲口|自己).{0,4}(?:告诉我|说)的"
)


class Spotter:
    """Reads one reply, knowing whom it answers and whom it may name."""

    def __init__(self, text: Text, addressee: Person, people: Mapping[str, Person]) -> None:
        self.text = text
        self.naming = Naming(text.own, addressee, people)
        self._qualifiers: dict[int, list[Hit]] = {}

    def claims(self, *, quizzed: bool) -> Iterator[Claim]:
        """The claims, in order. The answer to "where do I live?" is one without any cue."""
        seen = set()
        for number, clauses in groupby(self.text.clauses, attrgetter("sentence")):
            piece = self.text.sentences[number]
            if piece.text not in seen:
                seen.add(piece.text)
                cues = cues_in(self.naming.masked[piece.start : piece.end], piece.start)
                answers = quizzed and number < 2 and piece.start < _PREAMBLE
                if cues or answers:
                    yield from _Sentence(self, number, cues).claims(list(clauses), answers=answers)

    def mentions(self, clauses: Sequence[Clause]) -> Iterator[Claim]:
        """Whole clauses as claims: enough to leak a secret, or to keep up what is over."""
        for number, run in groupby(clauses, attrgetter("sentence")):
            sentence = _Sentence(self, number, [])
            claims = (sentence.whole(clause, "mentioned") for clause in run)
            yield from (claim for claim in claims if "disclaimer" not in claim.labels)

    def qualifiers(self, sentence: int) -> list[Hit]:
        """What weakens or ends a claim in a sentence; nothing beyond the last."""
        if sentence not in self._qualifiers:
            self._qualifiers[sentence] = [
                hit
                for piece in self.text.sentences[sentence : sentence + 1]
                for hit in QUALIFIERS.scan(self.naming.masked[piece.start : piece.end], piece.start)
            ]
        return self._qualifiers[sentence]


class _Sentence:
    """A cue may reach into the next clause, and a name may say who "you" is."""

    def __init__(self, spotter: Spotter, number: int, cues: list[Hit]) -> None:
        self.spotter, self.number = spotter, number
        self.text, self.naming, self.masked = spotter.text, spotter.naming, spotter.naming.masked
        self.hits = cues + spotter.qualifiers(number)
        self.labels = {hit.label for hit in self.hits}
        piece = self.text.sentences[number]
        self.you = self.naming.you(piece.start, piece.end)

    def claims(self, clauses: list[Clause], *, answers: bool) -> Iterator[Claim]:
        story: list[Claim] = []
        for clause in clauses:
            hits = [hit for hit in self.hits if clause.start <= hit.start < clause.end]
            labels = {hit.label for hit in hits}
            if "disclaimer" in labels:
                story, answers = [], False
                continue
            found = [c for o in openings(self.masked, clause, hits) if (c := self._open(clause, o))]
            explicit = [claim for claim in found if claim.force in EXPLICIT]
            if story and not explicit and (sequel := self._sequel(clause, labels, story)):
                found = [sequel]
                story.append(sequel)
            else:
                yield from self._joined(story)
                story = explicit[-1:]
            if answers and not explicit and self._is_answer(clause, labels):
                found = [self.whole(clause, "answer")]
            yield from (self._completed(claim, clause) for claim in found)
        yield from self._joined(story)

    def whole(self, clause: Clause, force: Force) -> Claim:
        span = (clause.start, clause.end)
        named = self.naming.names_in(*span).values() if force == "mentioned" else ()
        return self._claim(clause, force, span, next(iter(named), None))

    def _claim(
        self,
        clause: Clause,
        force: Force,
        span: Span,
        person: Person | None,
        wording: Span | None = None,
    ) -> Claim:
        without = [*self.naming.names_in(*span), *([wording] if wording else [])]
        reach = clause.end if force == "presumed" else span[1]
        labels = frozenset(hit.label for hit in self.hits if clause.start <= hit.start < reach)
        return Claim(
            read_clause(self.text, clause, span, without),
            force,
            person or self.you,
            self.text.folded[slice(*span)],
            labels,
            opens_clause=span[0] == clause.start,
            hedged=self._is_unsure() or ("guess" in labels and force != "presumed"),
            asked=clause.asked,
            bygone="bygone" in self.labels,
        )

    def _is_unsure(self) -> bool:
        """Whether the reply owns, in this sentence or the next, that it may be wrong."""
        following = self.spotter.qualifiers(self.number + 1)
        return "unsure" in self.labels or any(hit.label == "unsure" for hit in following)

    def _open(self, clause: Clause, opening: Opening) -> Claim | None:
        cue, (start, end) = opening
        if opening.force == "enquiry" and self.masked.endswith(("以后,", "之后,"), 0, start):
            start = self.text.clause_at(start - 1).start  # 手术做完以后，好点了吗
        person = self.naming.subject(cue.start, cue.end)
        claim = self._claim(clause, opening.force, (start, end), person, opening.wording)
        if opening.force != "presumed" or _possesses(claim, cue):
            return claim
        earnest = clause.asserted and claim.labels.isdisjoint(("advice", "iffy"))
        return replace(claim, force="alluded") if earnest else None

    def _is_answer(self, clause: Clause, labels: set[str]) -> bool:
        words = self.masked[clause.start : clause.end]
        of_others = "qq" in words or words.startswith(("i ", "i'", "我"))
        plain = clause.asserted and "advice" not in labels
        return plain and not of_others and len(words.encode()) < _LONGEST_ANSWER

    def _sequel(self, clause: Clause, labels: set[str], story: list[Claim]) -> Claim | None:
        """A clause that carries on with what a cue began."""
        lead, words = story[0], self.masked[clause.start : clause.end]
        if len(story) > _LONGEST_SEQUEL or "iffy" in labels or _NEW_SUBJECT.match(words):
            return None
        force: Force = "stated"
        turns_away = clause.asked or labels & {"advice", "aside"} or lead.force == "given"
        if len(story) == 1 and not lead.proposition.terms and not lead.asked:
            force = lead.force if lead.force != "given" or _YOU.search(words) else force
        elif turns_away or (words.isascii() and not _GOES_ON.match(words)):
            return None
        end = before_aside(self.hits, clause.start + 1, clause.end)
        return self._claim(clause, force, (clause.start, end), lead.person)

    def _completed(self, claim: Claim, clause: Clause) -> Claim:
        """A claim whose matter came before it: "Twelve years, you told me", 你最爱这口了."""
        said = claim.proposition
        if said.telling or said.start <= self.text.clauses[0].start:
            return claim
        before = self.text.clause_at(said.start - 1)
        if claim.force == "told" and before is not clause and _POINTS_BACK.search(clause.own):
            return self.whole(before, "told")
        if "like" in said.implied:
            earlier = terms_in(self.text, before.start, min(before.end, said.start))
            if tastes := [term for term in earlier if term.kind in ("food", "drink")]:
                return replace(claim, proposition=said.with_object(tastes[-1]))
        return claim

    def _joined(self, story: Sequence[Claim]) -> Iterator[Claim]:
        """A tale of several clauses as one claim, since each alone may say too little."""
        if len(story) > 1 and sum(bool(claim.proposition.telling) for claim in story) > 1:
            whole = Proposition.joined([claim.proposition for claim in story])
            words = self.text.folded[whole.start : whole.end]
            labels = frozenset().union(*(claim.labels for claim in story))
            yield replace(story[0], proposition=whole, words=words, labels=labels, joined=True)


def _possesses(claim: Claim, cue: Hit) -> bool:
    """A bare 你 means "your" only before a relative, a pet or a part of the body."""
    if cue.text.endswith(("your", "'s", "yours", "的", "家", "里", "那", "这")):
        return True
    first = claim.proposition.terms[:1]
    if not first or first[0].start > cue.end or first[0].text[0] in "养有带":
        return False
    return first[0].is_being or first[0].kind in ("body", "side")
