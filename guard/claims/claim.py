"""A claim, and the terms that it vouches for."""

import re
from dataclasses import dataclass
from typing import Literal

from guard.claims.propositions import Proposition
from guard.claims.sources import Person
from guard.claims.terms import Term

Force = Literal[
    "told",  # "you told me ..."
    "recalled",  # "I remember ...", "last time you ..."
    "given",  # "since you ...", 你不是……嘛
    "stated",  # "you live ..."
    "presumed",  # "your sister"
    "alluded",  # 你 or 妈妈 with any plain predicate
    "enquiry",  # "how was Lisbon?"
    "answer",  # whatever follows "where do I live?"
    "mentioned",  # any clause at all
]
"""How a claim is made. The firmer it is, the less of it may be without a source."""

_POLITE = frozenset({"叔叔", "阿姨"})  # How one speaks of a friend's parents.
_WHEN_TOLD = re.compile(" that | you|[跟和]我|[说提讲]")
_OWNER = re.compile("[你您]们?(?:家里?的?|[的那这])?|.{2,8}?[的家]|.{2,3}")
_PHRASE_END = "and|or|is|are|was|were|has|have|to|for|with|that|when|as|by|an?|the|before|after"
_NOUN_PHRASE = re.compile(rf"(?:your|\S+'s)(?: (?!(?:{_PHRASE_END}|into|about)\b)[\w'-]+){{1,6}}")
_ATTRIBUTE = re.compile(
    r"your (?:name|job|hometown|star sign|major|favou?rite \w+) is "
    r"|[你您]的?(?:名字|职业|工作|家乡|星座|专业)[是叫在]"
)
_EPISODE = re.compile(
    r"\blast \w|remember when|that time|上[次回学]|那[次回天年]|[去前]年|之前|当时"
)


@dataclass(frozen=True, slots=True)
class Claim:
    """Something that a reply holds to be true of a person."""

    proposition: Proposition
    force: Force
    person: Person
    words: str
    """The folded words, with their cue."""
    labels: frozenset[str]
    """The qualifiers in its clause, such as ``advice``."""
    opens_clause: bool
    hedged: bool
    asked: bool
    bygone: bool
    """Its sentence looks back, so what is over may be told."""
    joined: bool = False
    """It is several clauses, each of which is also a claim by itself."""

    @property
    def span(self) -> tuple[int, int]:
        """Where it stands in the folded text."""
        return self.proposition.start, self.proposition.end

    @property
    def is_episode(self) -> bool:
        """Whether it recalls one occasion."""
        return self.force == "recalled" and _EPISODE.search(self.words) is not None

    @property
    def states_an_attribute(self) -> bool:
        """Whether it is of the form "your name is ..."."""
        return self.opens_clause and not self.asked and _ATTRIBUTE.match(self.words) is not None

    def at_stake(self) -> list[Term]:
        """The terms that it vouches for; none if they are all vague."""
        terms = [term for term in self.proposition.terms if not self._is_beside_the_point(term)]
        if self.force == "presumed":
            terms = self._possessed(terms)
        wordy = self.force == "mentioned" and len(terms) > 2
        return terms if wordy or any(term.is_telling for term in terms) else []

    def _is_beside_the_point(self, term: Term) -> bool:
        """A polite form of address, a sum, or the date on which something was told."""
        start = self.proposition.start
        if term.text in _POLITE:
            return not self.words.endswith(("你", "的"), 0, term.start - start)
        if term.value and "reckoned" in self.labels:
            return True
        dated = self.force == "told" and term.value is not None
        return dated and _WHEN_TOLD.match(self.words, term.end - start) is not None

    def _possessed(self, terms: list[Term]) -> list[Term]:
        """A possessive vouches for its noun, and for the rest only as the subject of a fact."""
        start, words = self.proposition.start, self.words
        earnest = self.labels.isdisjoint(("advice", "iffy"))
        if (earnest and "still" in self.labels) or "是你" in words or words.endswith("of yours"):
            return terms
        if " of yours " in words:
            return [term for term in terms if term.start - start < words.index(" of yours ")]
        is_fact = earnest and not self.asked
        if is_fact and self.states_an_attribute:
            return terms
        if words.isascii():
            phrase = _NOUN_PHRASE.match(words)
            noun = [term for term in terms if phrase and term.start - start < phrase.end()]
            is_subject = self.opens_clause and any(term.is_telling for term in noun)
            return terms if is_fact and is_subject else noun
        owner = _OWNER.match(words)
        if not terms or not owner or terms[0].start - start > owner.end() + 2:
            return []
        if words.startswith("或", terms[0].end - start):  # 你的猫或者狗 is anyone's.
            return []
        if is_fact and terms[0].is_being:
            return terms
        return _noun_phrase([term for term in terms if "或" not in words[: term.start - start]])


def _noun_phrase(terms: list[Term]) -> list[Term]:
    """The first terms, for as long as they follow closely on each other."""
    run = terms[:1]
    for term in terms[1:5]:
        if term.start - run[-1].end > 2 or term.kind in ("relation", "act", "word"):
            break
        run.append(term)
    return run
