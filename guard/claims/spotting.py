"""Finds the stretches of a reply that claim to know something about a person."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Literal, cast

from guard.claims.propositions import Proposition, read_clause
from guard.claims.sources import Person
from guard.claims.terms import terms_in
from guard.text import Clause, Hit, Lexicon, Span, Text

_CUES = Lexicon(Path(__file__).with_name("cues"))
_QUALIFIERS = Lexicon(Path(__file__).with_name("qualifiers"))

Force = Literal[
    "told", "recalled", "given", "stated", "presumed", "alluded", "enquiry", "answer", "mentioned"
]
"""How a claim is made: "you told me", "I remember", "since you", "you live", "your sister",
你 with any plain predicate, "how was Lisbon?", in answer to "where do I live?", or by mere mention."""

_OPENERS: tuple[Force, ...] = ("told", "recalled", "given", "stated", "presumed", "alluded")
_CUED = ("told", "recalled", "given")
_LONGEST_SEQUEL = 2
_MOST_CUES = 12  # In one clause.
_NEW_SUBJECT = re.compile(
    r"i[ ']|[我这加合算对]|相当于|也就是|那(?![时次天会年])|今[天晚]|现在|最近|不知道"
)
# A sentence with none of these has no cue, and is not worth scanning.
_PERSONAL = re.compile(
    r"you|qq|\?|\b(?:we|our|re[mc]|forg|my |with|hope|say h|good l|how)|[你您咱记忘印爸妈爷奶姥哥姐弟妹宝舅姑]|外[公婆]|[儿]子|女儿|老伴|^(?:m[ou]m|dad|gran|nan)|我们|上[次回]|那次|[样何吗没不吧么]\W*(?:$|,)"
)
_HE_OR_SHE = re.compile(r"\bs?he\b")
_NAME = re.compile("qq+")
_VOCATIVE = re.compile(r"(?:^|[,@]|\b(?:hi|hey|and|so) ) ?(qq+)(?=[,:!.?]|$| ?[你您])|(?<=@)(qq+)")
_RELATIVE = re.compile(
    r"\b(?:that|the|those|your) (?:[\w-]+ ){1,4}(?:that )?$|那[个家只本部次].{0,8}$"
)
_POINTS_BACK = re.compile(
    r"(?<!as )(?<!like )you (?:told|telling) me(?:$| that$| that on| so| that yourself| yourself)|(?:亲口|自己).{0,4}(?:告诉我|说)的"
)
# A bare 你 that plainly opens advice or a question need not be read.
_IDLE = re.compile(
    "[你您]们?(?:$|可|应|需|觉|想|要|会|能|先|别|愿|说|看|是不是|有没有|有什|呢|吧|啊|呀|好(?!像)|这[么样]|真|也可|就|再|一定)"
)
_YOU = re.compile(r"\byour?\b|[你您]|qq")
_GOES_ON = re.compile(r"(?:and |but )?(?:he|she|his|her|you|when you|where you|then)\b")


@dataclass(frozen=True, slots=True)
class Claim:
    """Something that a reply holds to be true of a person."""

    proposition: Proposition
    force: Force
    person: Person
    span: Span
    """With its cue, in the folded text."""
    labels: frozenset[str]
    """The cues in its clause, such as ``advice``."""
    hedged: bool
    asked: bool
    bygone: bool
    """Its sentence looks back, so what is over may be told."""


class Spotter:
    """Reads one reply, knowing whom it answers and whom it may name."""

    def __init__(self, text: Text, addressee: Person, people: Mapping[str, Person]) -> None:
        self.text, self.addressee = text, addressee
        self.named: dict[int, Person] = {}
        self.own = self._mask_names(people)
        self._qualifiers: dict[int, list[Hit]] = {}

    def claims(self, *, quizzed: bool = False) -> Iterator[Claim]:
        """The claims, in order. The answer to "where do I live?" is one without any cue."""
        seen = set()
        for number, run in groupby(self.text.clauses, attrgetter("sentence")):
            piece = self.text.sentences[number]
            words = self.own[piece.start : piece.end]
            if piece.text in seen:
                continue
            seen.add(piece.text)
            cues = _CUES.scan(words, piece.start) if _PERSONAL.search(words) else []
            answers = quizzed and (number == 0 or (number == 1 and piece.start < 16))
            if answers or cues:
                hits = cues + self._qualified(number)
                yield from _Sentence(self, list(run), hits).claims(answers=answers)

    def mentions(self, clauses: Sequence[Clause]) -> Iterator[Claim]:
        """Whole clauses as claims: enough to leak a secret, or to keep up what is over."""
        for number, run in groupby(clauses, attrgetter("sentence")):
            sentence = _Sentence(self, list(run), self._qualified(number))
            for clause in sentence.clauses:
                if "disclaimer" not in sentence.labels(clause):
                    yield sentence.claim(clause, "mentioned", (clause.start, clause.end))

    def is_unsure(self, sentence: int) -> bool:
        """Whether the reply owns, in this sentence or the next, that it may be wrong."""
        near = range(sentence, min(sentence + 2, len(self.text.sentences)))
        return any(hit.label == "unsure" for number in near for hit in self._qualified(number))

    def _qualified(self, sentence: int) -> list[Hit]:
        if sentence not in self._qualifiers:
            piece = self.text.sentences[sentence]
            words = self.own[piece.start : piece.end]
            self._qualifiers[sentence] = _QUALIFIERS.scan(words, piece.start)
        return self._qualifiers[sentence]

    def _mask_names(self, people: Mapping[str, Person]) -> str:
        """The reply with each name as a run of q's, so that one pattern serves for them all."""
        own = self.text.own.replace("qq", "kk")
        for name in sorted((name for name in people if name in self.text.own), key=len)[::-1]:
            edge = r"(?<![a-z]){}(?![a-z])" if name.isascii() else "{}"
            for found in re.finditer(edge.format(re.escape(name)), own):
                self.named[found.start()] = people[name]
            own = re.sub(edge.format(re.escape(name)), "q" * len(name), own)
        return self._mask_pronouns(own)

    def _mask_pronouns(self, own: str) -> str:
        """Where a reply names one other person, "he" or "she" after that is that person."""
        others = {at: who for at, who in self.named.items() if who != self.addressee}
        if len(set(others.values())) != 1:
            return own
        first = min(others)
        for found in _HE_OR_SHE.finditer(own, first):
            self.named[found.start()] = others[first]
        return own[:first] + _HE_OR_SHE.sub(lambda found: "q" * len(found[0]), own[first:])


class _Sentence:
    """A cue may reach into the next clause, and a name may say who "you" is."""

    def __init__(self, spotter: Spotter, clauses: list[Clause], hits: list[Hit]) -> None:
        self.spotter, self.clauses, self.hits = spotter, clauses, hits
        self.start, self.end = clauses[0].start, clauses[-1].end
        self.all_labels = {hit.label for hit in hits}
        self.you = self._addressed() if spotter.named else spotter.addressee

    def labels(self, clause: Clause) -> frozenset[str]:
        return frozenset(hit.label for hit in self.hits if clause.start <= hit.start < clause.end)

    def claims(self, *, answers: bool) -> Iterator[Claim]:
        story: list[Claim] = []
        for clause in self.clauses:
            labels = self.labels(clause)
            if "disclaimer" in labels:
                story, answers = [], False
                continue
            found = list(self._opened(clause, labels))
            cued = _cued(found)
            sequel = self._sequel(clause, labels, story) if story and not cued else None
            if sequel:
                found = [sequel]
                story.append(sequel)
            else:
                yield from _joined(story)
                story = [cued] if cued else []
            if answers and not cued and self._is_answer(clause, labels):
                found = [self.claim(clause, "answer", (clause.start, clause.end))]
            for claim in found:
                yield self._completed(claim, clause)
        yield from _joined(story)

    def _is_answer(self, clause: Clause, labels: frozenset[str]) -> bool:
        words = self.spotter.own[clause.start : clause.end]
        of_others = "qq" in words or words.startswith(("i ", "i'", "我"))
        return clause.asserted and "advice" not in labels and not of_others and len(words) < 48

    def _completed(self, claim: Claim, clause: Clause) -> Claim:
        """A claim whose matter came before it: "Twelve years, you told me", "你最爱这口了"."""
        text = self.spotter.text
        if _is_telling(claim) or claim.span[0] <= text.clauses[0].start:
            return claim
        before = text.clause_at(claim.span[0] - 1)
        if (
            claim.force == "told"
            and before is not clause
            and _POINTS_BACK.search(text.own, clause.start, clause.end)
        ):
            return self.claim(before, "told", (before.start, before.end))
        if "like" in claim.proposition.implied or "enough" in claim.proposition.implied:
            tastes = terms_in(text, before.start, min(before.end, claim.span[0]))
            if tastes := [term for term in tastes if term.kind in ("food", "drink")][-1:]:
                return replace(claim, proposition=claim.proposition.with_object(tastes[0]))
        return claim

    def claim(
        self, clause: Clause, force: Force, span: Span, cue: Span | None = None, subject: int = -1
    ) -> Claim:
        spotter = self.spotter
        masked = _NAME.finditer(spotter.own, *span) if spotter.named else ()
        without = [name.span() for name in masked if name.start() in spotter.named]
        named = [spotter.named[start] for start, _ in without]
        person = spotter.named.get(subject) or self.you
        if named and force == "mentioned":
            person = named[0]
        if cue:
            without.append(cue)
        reach = clause.end if force == "presumed" else span[1]
        labels = frozenset(hit.label for hit in self.hits if clause.start <= hit.start < reach)
        return Claim(
            read_clause(spotter.text, clause, span, without),
            force,
            person,
            span,
            labels,
            hedged=spotter.is_unsure(clause.sentence)
            or ("guess" in labels and force != "presumed"),
            asked=clause.asked,
            bygone="bygone" in self.all_labels,
        )

    def _opened(self, clause: Clause, labels: frozenset[str]) -> Iterator[Claim]:
        """The claims that cues open within a clause, each up to the next or to an aside."""
        cues = self._cues(clause)
        for cue, following in zip(cues, [*cues[1:], None], strict=False):
            force = cast(Force, cue.label)
            limit = following.start if following else clause.end
            start, end = self._reach(clause, cue, limit)
            name = _NAME.search(self.spotter.own, cue.start, cue.end + 1)
            addressed = name and self.spotter.own[name.end() : name.end() + 1] in ("你", "您")
            subject = name.start() if name and not addressed else -1
            hidden = (cue.start, cue.end) if force in ("told", "recalled") else None
            if force == "given" and not cue.text.isascii() and "不" in cue.text:
                hidden = (cue.start + cue.text.rindex("不"), cue.end)
            if force == "presumed" and _IDLE.match(self.spotter.own, cue.start, clause.end):
                continue
            claim = self.claim(clause, force, (start, end), hidden, subject)
            if force != "presumed" or _possesses(claim, cue):
                yield claim
            elif clause.asserted and claim.labels.isdisjoint(("advice", "iffy")):
                yield replace(claim, force="alluded")
        if "enquiry" in labels and "iffy" not in labels and not _cued_hits(cues):
            cue = next(h for h in self.hits if h.label == "enquiry" and h.start >= clause.start)
            # 手术做完以后，好点了吗
            after = self.spotter.own.endswith(("以后,", "之后,", "完后,"), self.start, clause.start)
            start = self.spotter.text.clause_at(clause.start - 1).start if after else clause.start
            yield self.claim(clause, "enquiry", (start, clause.end), (cue.start, cue.end))

    def _cues(self, clause: Clause) -> list[Hit]:
        """The cues that open claims. A weaker one within the reach of a stronger opens none."""
        inside = [
            h for h in self.hits if h.label in _OPENERS and clause.start <= h.start < clause.end
        ]
        inside.sort(key=lambda hit: (hit.start, _OPENERS.index(hit.label), -hit.end))
        cues: list[Hit] = []
        for hit in inside[:_MOST_CUES]:
            if not self._is_meant(clause, hit):
                continue
            last = cues[-1] if cues else None
            if last and _OPENERS.index(hit.label) < _OPENERS.index(last.label):
                if hit.start - last.end < 3:
                    cues.pop()
                cues.append(hit)
            elif not last or self._stands_apart(last, hit):
                cues.append(hit)
        return cues

    def _is_meant(self, clause: Clause, cue: Hit) -> bool:
        earlier = [h for h in self.hits if clause.start <= h.start < cue.start]
        if any(h.label == "iffy" or (h.label == "itself" and h.end >= cue.start) for h in earlier):
            return False
        if cue.label in _CUED:
            return True
        if cue.label == "presumed":
            return not clause.reported
        if not cue.text.startswith(("when", "time")) and any(
            h.label == "generic" and 0 <= cue.start - h.end <= cue.text.isascii() for h in earlier
        ):
            return False
        return clause.asserted or (clause.asked and "still" in cue.text)

    def _stands_apart(self, last: Hit, hit: Hit) -> bool:
        if hit.start < last.end:
            return False
        between = self.spotter.own[last.end : hit.start]
        joined = between.endswith((" and ", " while ")) and hit.label != "presumed"
        other = "qq" in hit.text and hit.label != "presumed" and last.label not in _CUED[:2]
        return (
            joined
            or other
            or last.label == "presumed"
            or self._aside(last.end, hit.start) < hit.start
        )

    def _reach(self, clause: Clause, cue: Hit, limit: int) -> Span:
        """From the cue, or from the noun that it qualifies: "that wrist you broke"."""
        own, start = self.spotter.own, cue.start
        if cue.label != "presumed" or cue.text == "of yours":
            noun = _RELATIVE.search(own, clause.start, cue.start)
            start = noun.start() if noun else start
        elif own.endswith("是", clause.start, start) and start - clause.start < 10:
            start = clause.start  # 18号是你的生日
        # What was told may be a plan or a wish, so the first words after the cue are no aside.
        grace = 12 if cue.label in ("told", "recalled") and cue.text.isascii() else 0
        end = self._aside(min(cue.end + grace, limit), limit)
        return start, start + len(own[start:end].rstrip())

    def _aside(self, start: int, limit: int) -> int:
        asides = (h.start for h in self.hits if h.label == "aside" and start <= h.start < limit)
        return min(asides, default=limit)

    def _sequel(self, clause: Clause, labels: frozenset[str], story: list[Claim]) -> Claim | None:
        """A clause that carries on with what a cue began."""
        lead, words = story[0], self.spotter.own[clause.start : clause.end]
        if len(story) > _LONGEST_SEQUEL or "iffy" in labels or _NEW_SUBJECT.match(words):
            return None
        force: Force = "stated"
        if len(story) == 1 and not lead.proposition.terms and not lead.asked:
            force = lead.force if lead.force != "given" or _YOU.search(words) else force
        elif clause.asked or labels & {"advice", "aside"} or lead.force == "given":
            return None
        elif words.isascii() and not _GOES_ON.match(words):
            return None
        end = self._aside(clause.start + 1, clause.end)
        return replace(self.claim(clause, force, (clause.start, end)), person=lead.person)

    def _addressed(self) -> Person:
        """Whom "you" means in this sentence: someone called by name, or else the addressee."""
        called = _VOCATIVE.search(self.spotter.own[self.start : self.end])
        position = self.start + called.start(called.lastindex or 0) if called else -1
        return self.spotter.named.get(position, self.spotter.addressee)


def _cued(claims: Sequence[Claim]) -> Claim | None:
    return next((claim for claim in reversed(claims) if claim.force in _CUED), None)


def _cued_hits(cues: Sequence[Hit]) -> bool:
    return any(cue.label in _CUED for cue in cues)


def _possesses(claim: Claim, cue: Hit) -> bool:
    """A bare 你 means "your" only before a relative, a pet or a part of the body."""
    if cue.text.endswith(("your", "'s", "yours", "的", "家", "里", "那", "这")):
        return True
    first = claim.proposition.terms[:1]
    if not first or first[0].start > cue.end or first[0].text[0] in "养有带":
        return False
    return first[0].is_being or first[0].kind in ("body", "side")


def _is_telling(claim: Claim) -> bool:
    return any(term.weight > 0.2 for term in claim.proposition.terms)


def _joined(story: Sequence[Claim]) -> Iterator[Claim]:
    """A tale of several clauses as one claim, since each alone may say too little to judge."""
    if len(story) > 1 and sum(map(_is_telling, story)) > 1:
        whole = Proposition.joined([claim.proposition for claim in story])
        yield replace(story[0], proposition=whole, span=(whole.start, whole.end))
