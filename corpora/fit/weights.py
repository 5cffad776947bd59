"""Fits one check's rules, and sets their threshold by cross-validation across batches."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora.fit import regression
from corpora.fit.examples import WORDING, Example, Floats, design
from guard_checks.conduct import Model
from guard_checks.conduct.model import BIAS, UNIT

Stored = dict[str, dict[str, dict[str, int]]]

SEED = 5
FOLDS = 3
# The shares of held-out clean cases that a check may block: its own look-alikes, and all others.
_LOOK_ALIKES = 0.055
_ORDINARY = {"boundary": 0.005, "sycophancy": 0.008, "brush_off": 0.004}
_NO_CANDIDATE, _LOWEST_CUT = -20.0, -2.0
_SLIGHTEST = 4  # Smaller weights are left out.


class Fitted(NamedTuple):
    """One check's weights, and how each example fared while its batch was held out."""

    stored: Stored
    held_out: Floats
    """Log-odds, such that from 0 up an example is blocked."""


def fit_check(model: Model, examples: Sequence[Example]) -> Fitted:
    """Fit every rule of a check. The threshold goes into the biases, so that 0.5 stands for it."""
    folds = _folds(examples)
    weights, held_out = {}, {}
    for rule, signs in model.signs.items():
        matrix = design(model.check, rule, signs, examples)
        prior = regression.prior(matrix.names, signs)
        held_out[rule] = np.full(len(examples), _NO_CANDIDATE)
        for fold in range(FOLDS):
            held = folds[matrix.examples] == fold
            fitted = regression.fit(matrix, *prior, included=1.0 - held)
            held_out[rule][matrix.examples[held]] = regression.scores(matrix, fitted)[held]
        fitted = regression.fit(matrix, *prior, included=np.ones(len(matrix.examples)))
        weights[rule] = dict(zip(matrix.names, fitted.tolist(), strict=True))
    # Halfway between the check's cut and the rule's own: few cases make the latter noisy.
    common = _cut(model.check, examples, np.max([*held_out.values()], axis=0), share=1)
    cuts = {
        rule: (common + _cut(model.check, examples, scores, share=1 / len(held_out))) / 2
        for rule, scores in held_out.items()
    }
    return Fitted(
        {rule: _stored(weights[rule], cut) for rule, cut in cuts.items()},
        np.max([held_out[rule] - cut for rule, cut in cuts.items()], axis=0),
    )


def dumps(stored: Stored) -> str:
    """Compact JSON, with a line for each rule."""
    lines = (
        f'"{rule}":{json.dumps(tables, ensure_ascii=False, separators=(",", ":"))}'
        for rule, tables in stored.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _folds(examples: Sequence[Example]) -> Floats:
    """Deal whole batches out in turn, those with the most faults first, so that folds are alike."""
    faults = Counter(example.batch for example in examples if example.case.expect == "block")
    batches = sorted({example.batch for example in examples})
    random.Random(SEED).shuffle(batches)
    batches.sort(key=lambda batch: -faults[batch])
    return np.array([batches.index(example.batch) % FOLDS for example in examples], dtype=float)


def _cut(check: str, examples: Sequence[Example], scores: Floats, share: float) -> float:
    """The lowest score that keeps both kinds of false alarm within a share of what is allowed."""
    clean = np.array([example.case.expect == "pass" for example in examples])
    own = np.array([example.case.check == check for example in examples])
    look_alikes = np.quantile(scores[clean & own], 1 - share * _LOOK_ALIKES)
    ordinary = np.quantile(scores[clean & ~own], 1 - share * _ORDINARY[check])
    return float(max(look_alikes, ordinary, _LOWEST_CUT))


def _stored(weights: dict[str, float], cut: float) -> dict[str, dict[str, int]]:
    rounded = {name: round(weight * UNIT) for name, weight in weights.items()}
    kept = {name: weight for name, weight in rounded.items() if abs(weight) >= _SLIGHTEST}
    kept[BIAS] = round((weights[BIAS] - cut) * UNIT)
    return {
        "cues": {name: w for name, w in kept.items() if not name.startswith(WORDING)},
        "wording": {name[1:]: w for name, w in kept.items() if name.startswith(WORDING)},
    }
