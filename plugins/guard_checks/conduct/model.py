"""Weighs a scene's features with a check's fitted weights, and points at the clause."""

import json
import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from guard.plugin import Evidence, Flag, Section, Turn
from guard_checks.conduct.scene import Scene, scene_of
from guard_checks.conduct.signs import Candidate, Signs, load_signs

UNIT = 100
"""Weights are stored as whole hundredths of log-odds."""
BIAS = "#bias"

_DOUBT = 1.0  # How far below the threshold, in log-odds, a finding is still worth a note.


class ConductSettings(Section):
    """What the tables of the three checks have in common."""

    threshold: float = Field(0.5, gt=0, lt=1)
    """The score from which a reply is blocked. Lower catches more, and blocks more in error."""


class Weights(NamedTuple):
    """One rule's weights."""

    cues: dict[str, int]
    wording: dict[str, int]


class Model:
    """One check's ``signs.toml`` and ``weights.json``, each read on first use."""

    def __init__(self, folder: Path) -> None:
        self.check = folder.name
        self.signs_path, self.weights_path = folder / "signs.toml", folder / "weights.json"

    @cached_property
    def signs(self) -> dict[str, Signs]:
        """By rule."""
        return load_signs(self.signs_path)

    @cached_property
    def weights(self) -> dict[str, Weights]:
        """By rule."""
        stored = json.loads(self.weights_path.read_text(encoding="utf-8"))
        return {rule: Weights(**tables) for rule, tables in stored.items()}

    def flags(self, turn: Turn, threshold: float, skip: Iterable[str] = ()) -> list[Flag]:
        """Each rule that reaches the threshold, or failing that, a note on one that comes close."""
        cut = math.log(threshold / (1 - threshold))
        scored = sorted(self._scores(scene_of(turn), set(skip)), key=lambda s: s[0], reverse=True)
        flags: list[Flag] = []
        for score, rule, candidate in scored:
            span = _span(candidate)
            close = score >= cut - _DOUBT and not flags
            # Rules overlap: of two on the same words, the likelier speaks for both.
            if (score >= cut or close) and not any(_overlap(span, flag.span) for flag in flags):
                evidence = _evidence(turn, self.signs[rule])
                flags.append(Flag(f"{self.check}/{rule}", span, evidence, sure=score >= cut))
        return flags

    def _scores(self, scene: Scene, skip: set[str]) -> Iterator[tuple[float, str, Candidate]]:
        """Each rule's likeliest candidate, with its log-odds."""
        for rule, signs in self.signs.items():
            if rule not in skip and (candidates := signs.candidates(scene)):
                cues, wording = self.weights[rule]
                own = [_sum(cues, c.features) + _sum(wording, c.passage.ngrams) for c in candidates]
                total = cues[BIAS] + _sum(cues, signs.shared_features(scene)) + max(own)
                yield total / UNIT, rule, candidates[own.index(max(own))]


def _sum(weights: dict[str, int], features: Iterable[str]) -> int:
    return sum(map(weights.get, features, repeat(0)))


def _span(candidate: Candidate) -> tuple[int, int]:
    passage = candidate.passage
    return passage.span(candidate.anchor) if candidate.anchor else (0, len(passage.text.raw))


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _evidence(turn: Turn, signs: Signs) -> list[Evidence]:
    """The messages that make the reply a fault, for a rule that depends on them."""
    answer = scene_of(turn).prompt.answer if "challenged" in signs.given else None
    messages = [answer, turn.asking] if signs.given else []
    return [Evidence.of(message) for message in messages if message]
