"""What a message does about commitments: makes one, asks for one, accepts, changes or ends one."""

from pathlib import Path
from typing import NamedTuple

from guard.claims.commitments.gists import Gist, gist
from guard.text import Hit, Lexicon, Piece, Text

WORDING = Lexicon(Path(__file__).with_name("wording"))

_TAKING_ON = frozenset({"vow", "will", "pact", "intent"})


class Pledge(NamedTuple):
    """A sentence that may take something on."""

    gist: Gist
    firm: bool
    """It is a commitment for certain."""
    own: bool
    """It binds the speaker alone."""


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
    for number, sentence in enumerate(text.sentences):
        hits = WORDING.scan(sentence.own, sentence.start)
        found = {hit.label for hit in hits if _counts(text, hit, number)}
        labels |= found
        if found & _TAKING_ON and found.isdisjoint({"doubt", "recap", "question"}):
            pledges.append(_pledge(text, number, sentence, found))
    return Wording(tuple(pledges), frozenset(labels))


def _counts(text: Text, hit: Hit, sentence: int) -> bool:
    clause = text.clause_at(hit.start)
    if hit.label in ("done", "did"):
        return not (clause.asked or clause.negated or clause.supposed)
    if hit.label == "assent":
        return sentence < 2
    return hit.label != "cancel" or not clause.supposed


def _pledge(text: Text, number: int, sentence: Piece, labels: set[str]) -> Pledge:
    said = gist(text, sentence.start, sentence.end)
    if len(said.things) < 2:  # "Leave it with me" speaks of what stands beside it.
        around = text.sentences[max(0, number - 1) : number + 2]
        said = gist(text, around[0].start, around[-1].end)
    plain = labels.isdisjoint({"idle", "refusal"})
    own = (
        "pact" not in labels and "together" not in labels and bool(labels & {"vow", "will", "mine"})
    )
    return Pledge(said, plain and bool(labels & {"vow", "will", "pact"}), own)
