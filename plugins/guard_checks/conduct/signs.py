"""Which cues bear on a rule, and the features that they make of a scene."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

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

    def candidates(self, scene: Scene) -> Iterator[Candidate]:
        """The passages of a reply that the model should weigh for this rule."""
        context, anchors = scene.context, self.anchors
        by_context = not anchors.isdisjoint(context)
        if not by_context and anchors.isdisjoint(scene.hits):
            return
        if not self.unless.isdisjoint(context) or (self.given and self.given.isdisjoint(context)):
            return
        if not self._is_corroborated(scene):
            return
        if self.whole:
            yield Candidate(scene.whole, None, self._features(scene, scene.whole, []))
            return
        for number, passage in enumerate(scene.passages):
            if found := anchors.intersection(passage.cues):
                anchor = passage.cues[min(self.strong & found or found)][0]
            elif by_context and number == 0 and anchors.isdisjoint(scene.hits):
                anchor = Hit("opening", passage.start, passage.end, "")
            else:
                continue
            yield Candidate(passage, anchor, self._features(scene, passage, passage.marks(anchor)))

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

    def _is_corroborated(self, scene: Scene) -> bool:
        """One fair cue is an everyday word. It takes a second, or the user's turn, to back it."""
        hits, context = scene.hits, scene.context
        if not (self.strong.isdisjoint(hits) and self.strong.isdisjoint(context)):
            return True
        places = {hit.end for label in self.fair.intersection(hits) for hit in hits[label]}
        backed = not (self.backing.isdisjoint(hits) and self.backing.isdisjoint(context))
        return len(places) + len(self.fair & context) + backed > 1

    def _features(self, scene: Scene, passage: Passage, marks: list[str]) -> list[str]:
        own = [*self.named.intersection(passage.cues), *marks]
        named = sorted(self.named.intersection([*own, *scene.context]))
        pairs = (pair for pair in combinations(named, 2) if not self.anchors.isdisjoint(pair))
        return [*own, *map("&".join, pairs)]


def load_signs(path: Path) -> dict[str, Signs]:
    """The signs of each rule of one check."""
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    return {
        rule: Signs(**{key: _labels(value) for key, value in table.items()})  # type: ignore[arg-type]
        for rule, table in tables.items()
    }


def _labels(value: str | bool) -> Labels | bool:
    return frozenset(value.split()) if isinstance(value, str) else value
