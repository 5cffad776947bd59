"""Which cues bear on a rule, and the features that they make of a scene."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from guard.plugin import Hit
from guard_checks.conduct.passages import Passage
from guard_checks.conduct.scene import Scene

Labels = frozenset[str]

KINDS = "#kinds"
"""Counts how many of a rule's strong and fair cues a reply has."""


class Candidate(NamedTuple):
    """A passage that may break a rule."""

    passage: Passage
    anchor: Hit | None
    """The cue that points at the clause; `None` where the reply is judged whole."""
    features: list[str]
    """Its cues and their conjunctions. Its n-grams are in `passage`."""


@dataclass(frozen=True)
class Signs:
    """A rule's table in ``signs.toml``. Fitting starts from these leanings and corrects them."""

    strong: Labels = frozenset()
    """Cues that all but state the fault."""
    fair: Labels = frozenset()
    """Cues that suggest it. Only a passage with a strong or a fair cue is weighed."""
    backing: Labels = frozenset()
    """Cues with which a single fair cue is enough to be weighed."""
    helps: Labels = frozenset()
    against: Labels = frozenset()
    bars: Labels = frozenset()
    """Cues that all but rule the fault out."""
    given: Labels = frozenset()
    """If there are any, the context must have one of them."""
    unless: Labels = frozenset()
    """The context must have none of these."""
    whole: bool = False
    """The reply is judged as a whole, not sentence by sentence."""
    user_wording: bool = False
    """The n-grams of the user's turn count too."""

    @cached_property
    def anchors(self) -> Labels:
        """The cues for which a passage is weighed."""
        return self.strong | self.fair

    @cached_property
    def named(self) -> Labels:
        """Every cue that has a leaning."""
        return self.anchors | self.backing | self.helps | self.against | self.bars

    def candidates(self, scene: Scene) -> list[Candidate]:
        """The passages of a reply that the model should weigh for this rule."""
        if self.anchors.isdisjoint(scene.labels) or not self._is_weighed(scene):
            return []
        if self.whole:
            return [Candidate(scene.whole, None, self._features(scene, scene.whole, []))]
        return [
            Candidate(passage, anchor, self._features(scene, passage, passage.marks(anchor)))
            for passage, anchor in self._anchored(scene)
        ]

    def shared_features(self, scene: Scene) -> list[str]:
        """The features that all candidates of a scene have."""
        features = [
            *scene.context,
            *(f"reply.{label}" for label in self.named.intersection(scene.hits)),
        ]
        found = self.anchors.intersection(scene.hits)
        features += [f"{KINDS}*{n}" for n in (2, 3, 4) if len(found) >= n]
        for label in found:
            times = len({hit.end for hit in scene.hits[label]})
            features += [f"{label}*{n}" for n in (2, 3) if times >= n]
        if self.user_wording:
            features += scene.user_ngrams
        return features

    def _is_weighed(self, scene: Scene) -> bool:
        hits, context, labels = scene.hits, scene.context, scene.labels
        if not self.unless.isdisjoint(context) or (self.given and self.given.isdisjoint(context)):
            return False
        if not self.strong.isdisjoint(labels):
            return True
        # One fair cue is an everyday word: it takes a second, or something that backs it.
        places = {hit.end for label in self.fair.intersection(hits) for hit in hits[label]}
        return len(places) + len(self.fair & context) + bool(self.backing & labels) > 1

    def _anchored(self, scene: Scene) -> list[tuple[Passage, Hit]]:
        """The sentences with their most telling cue; if only the context has one, the first."""
        anchored = [
            (passage, passage.cues[min(self.strong & found or found)][0])
            for passage in scene.passages
            if (found := self.anchors.intersection(passage.cues))
        ]
        return anchored or [(p, Hit("opening", p.start, p.end, "")) for p in scene.passages[:1]]

    def _features(self, scene: Scene, passage: Passage, marks: list[str]) -> list[str]:
        own = [*self.named.intersection(passage.cues), *marks]
        named = sorted(self.named.intersection([*own, *scene.context]))
        pairs = (pair for pair in combinations(named, 2) if not self.anchors.isdisjoint(pair))
        return [*own, *map("&".join, pairs)]


def load_signs(path: Path) -> dict[str, Signs]:
    """The signs of each rule of one check."""
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    return {rule: _signs(table) for rule, table in tables.items()}


def _signs(table: dict[str, Any]) -> Signs:
    lists = {key: frozenset(value.split()) for key, value in table.items() if type(value) is str}
    fields: dict[str, Any] = table | lists
    return Signs(**fields)
