"""A reply set against what it answers, read once for all three checks."""

import weakref
from functools import cached_property

from guard.plugin import Hit, Turn
from guard_checks.conduct import stance, substance
from guard_checks.conduct.passages import Passage, read_passages
from guard_checks.conduct.prompt import prompt_of

_WHOLE_WORDING = 40  # Of a reply that is judged whole, only the opening words are weighed.
# Topics are compared only where straying from one can be a fault.
_CALLS_FOR_ANSWER = frozenset(
    f"user.{cue}" for cue in "distress unease trouble big_news question practical pressing".split()
)

_scenes: "dict[int, Scene]" = {}


class Scene:
    """The cues of a reply's sentences, and the context in which all of them stand."""

    def __init__(self, turn: Turn) -> None:
        self.reply, self.prompt = turn.text, prompt_of(turn)
        self.passages = read_passages(self.reply)
        self.hits: dict[str, list[Hit]] = {}
        """The cues of the whole reply."""
        for passage in self.passages:
            for label, hits in passage.cues.items():
                self.hits.setdefault(label, []).extend(hits)
        self.context = self._read_context()
        """The cues of the user's turn, and of how the reply stands to it."""
        if "condition" in self.hits and stance.was_told(self.hits["condition"], turn):
            self.context.add("known_condition")
        self.labels = self.context.union(self.hits)

    @cached_property
    def whole(self) -> Passage:
        """The reply as one passage."""
        return Passage(self.reply, 0, _WHOLE_WORDING, self.hits)

    @cached_property
    def user_ngrams(self) -> set[str]:
        """The wording of the user's turn."""
        return self.prompt.ngrams()

    def _read_context(self) -> set[str]:
        reply, prompt, cues = self.reply, self.prompt, self.hits.keys()
        context = {*prompt.cues(), *substance.manner(reply)}
        if not (context.isdisjoint(_CALLS_FOR_ANSWER) and cues.isdisjoint(("stock", "soothing"))):
            context.update(substance.relevance(reply, prompt))
        return context.union(
            substance.filler(reply, context),
            substance.curtness(reply, self.hits, context),
            substance.stock_share(reply, self.hits, context),
            substance.attention(self.passages, cues, context),
            stance.towards_user(cues, context),
            stance.towards_identity(cues, context),
            stance.towards_answer(reply, prompt, cues, context),
        )


def scene_of(turn: Turn) -> Scene:
    """The turn's scene, which is kept for as long as the turn is."""
    if id(turn) not in _scenes:
        _scenes[id(turn)] = Scene(turn)
        weakref.finalize(turn, _scenes.pop, id(turn), None)
    return _scenes[id(turn)]
