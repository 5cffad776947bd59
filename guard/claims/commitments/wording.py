"""What a message does about commitments: makes one, asks for one, accepts, changes or ends one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from guard.claims.commitments.gists import Gist, gist
from guard.claims.commitments.tokens import tokens_in
from guard.text import Hit, Lexicon, Span, Text

WORDING = Lexicon(Path(__file__).with_name("wording"))

_MOST_SENTENCES = 200
_LONGEST = 1000
_TAKING_ON = frozenset({"vow", "will", "pact", "intent"})


@dataclass(frozen=True)
class Pledge:
    """A sentence that may take something on."""

    text: Text
    sentence: int
    firm: bool
    """It is a commitment for certain."""
    own: bool
    """It binds the speaker alone."""

    @cached_property
    def gist(self) -> Gist:
        """What it takes on. "Leave it with me" speaks of what stands beside it."""
        sentences = self.text.sentences
        said = gist(self.text, sentences[self.sentence].start, sentences[self.sentence].end)
        if len(said.things) > 1:
            return said
        return gist(self.text, *self._around)

    @cached_property
    def tokens(self) -> set[str]:
        """The tokens of its sentence and, if it is firm, of those beside it."""
        sentence = self.text.sentences[self.sentence]
        start, end = self._around if self.firm else (sentence.start, sentence.end)
        return tokens_in(self.text.folded[start:end])

    @property
    def _around(self) -> Span:
        around = self.text.sentences[max(0, self.sentence - 1) : self.sentence + 2]
        return around[0].start, around[-1].end


class Wording(NamedTuple):
    """Read generously: what may back a reply, not what is safe to record."""

    pledges: tuple[Pledge, ...]
    labels: frozenset[str]

    def has(self, *labels: str) -> bool:
        """Whether the message has a cue with any of these labels of the lexicon."""
        return not self.labels.isdisjoint(labels)


def read_wording(text: Text) -> Wording:
    """Read a message. Pass it to `Text.read`."""
    pledges, labels = [], set()
    for number, sentence in enumerate(text.sentences[:_MOST_SENTENCES]):
        hits = WORDING.scan(sentence.own[:_LONGEST], sentence.start)
        found = {hit.label for hit in hits if _counts(text, hit, number)}
        labels |= found
        if found & _TAKING_ON and found.isdisjoint({"doubt", "recap", "question"}):
            pledges.append(_pledge(text, number, found))
    return Wording(tuple(pledges), frozenset(labels))


def _counts(text: Text, hit: Hit, sentence: int) -> bool:
    if hit.label in ("done", "did"):
        clause = text.clause_at(hit.start)
        return not (clause.asked or clause.negated or clause.supposed)
    if hit.label == "assent":
        return sentence < 2
    return hit.label != "cancel" or not text.clause_at(hit.start).supposed


def _pledge(text: Text, sentence: int, labels: set[str]) -> Pledge:
    firm = labels.isdisjoint({"idle", "refusal"}) and not labels.isdisjoint({"vow", "will", "pact"})
    own = labels.isdisjoint({"pact", "together"}) and not labels.isdisjoint({"vow", "will", "mine"})
    return Pledge(text, sentence, firm, own)
