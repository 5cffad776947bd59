"""Logistic regression on a reply's likeliest passage, drawn towards the declared leanings."""

from collections.abc import Callable

import numpy as np

from corpora.fit.examples import WORDING, Design, Floats
from guard_checks.conduct.model import BIAS
from guard_checks.conduct.signs import KINDS, Signs

Objective = Callable[[Floats], tuple[float, Floats]]

# How far a weight is expected to stray from its leaning, by the kind of feature.
SPREAD = {"bias": 5.0, "named": 0.8, "cue": 0.45, "pair": 0.4, "wording": 0.3, "user": 0.2}
FAULT_IMPORTANCE = 3.0
_SHARPNESS = 2.0  # Of the soft maximum that stands in for the likeliest passage.
_STEPS, _MEMORY = 50, 8


def prior(names: list[str], signs: Signs) -> tuple[Floats, Floats]:
    """The leaning of each feature, and its spread."""
    leanings = {BIAS: -5.0}
    kinds = [
        (signs.strong, 3.0, 0.5),
        (signs.fair, 1.2, 0.6),
        (signs.backing | signs.helps, 0.6, 0.2),
    ]
    for labels, here, anywhere in [*kinds, (signs.against, -1.0, -0.6), (signs.bars, -2.0, -1.2)]:
        leanings |= dict.fromkeys(labels, here)
        leanings |= {f"reply.{label}": anywhere for label in labels}
    leanings |= {f"{label}*{times}": 0.5 for label in [*signs.anchors, KINDS] for times in (2, 3)}
    means = [leanings.get(name, 0.0) for name in names]
    spreads = [SPREAD[_kind(name, name in leanings)] for name in names]
    return np.array(means), np.array(spreads)


def _kind(name: str, named: bool) -> str:
    if named:
        return "bias" if name == BIAS else "named"
    if name.startswith((WORDING, "user:")):
        return "wording" if name.startswith(WORDING) else "user"
    return "pair" if "&" in name else "cue"


def scores(design: Design, weights: Floats) -> Floats:
    """The log-odds of each example: those of its likeliest passage."""
    starts = np.flatnonzero(np.diff(design.groups, prepend=-1))
    return np.maximum.reduceat(np.bincount(design.rows, weights[design.columns]), starts)


def fit(design: Design, means: Floats, spreads: Floats, included: Floats) -> Floats:
    """The weights that best explain the included examples."""
    rows, columns, groups, labels = design.rows, design.columns, design.groups, design.labels
    importance = included * design.importance * np.where(labels, FAULT_IMPORTANCE, 1.0)
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    row_starts = np.flatnonzero(np.diff(rows, prepend=-1))

    def objective(strayed: Floats) -> tuple[float, Floats]:
        passages = np.add.reduceat((means + spreads * strayed)[columns], row_starts)
        best = np.maximum.reduceat(passages, starts)
        shares = np.exp(_SHARPNESS * (passages - best[groups]))
        totals = np.add.reduceat(shares, starts)
        odds = best + np.log(totals) / _SHARPNESS
        loss = importance @ (np.logaddexp(0, odds) - labels * odds) + strayed @ strayed / 2
        errors = importance * ((1 + np.tanh(odds / 2)) / 2 - labels)
        blame = shares * (errors / totals)[groups]
        return float(loss), spreads * np.bincount(columns, blame[rows], len(means)) + strayed

    return means + spreads * _minimise(objective, np.zeros(len(means)))


def _minimise(objective: Objective, point: Floats) -> Floats:
    """L-BFGS with a backtracking line search."""
    loss, gradient = objective(point)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_STEPS):
        step = -_newton_step(gradient, history[-_MEMORY:])
        while (trial := objective(point + step))[0] > loss + 1e-4 * (gradient @ step) + 1e-9:
            step /= 2
        if step @ (change := trial[1] - gradient) > 1e-12:
            history.append((step, change))
        point, (loss, gradient) = point + step, trial
        if np.abs(gradient).max() < 2e-3:
            break
    return point


def _newton_step(gradient: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    if not history:
        return gradient / max(1.0, float(np.linalg.norm(gradient)))
    direction, factors = gradient.copy(), []
    for step, change in reversed(history):
        factors.append(step @ direction / (step @ change))
        direction -= factors[-1] * change
    step, change = history[-1]
    direction *= step @ change / (change @ change)
    for (step, change), factor in zip(history, reversed(factors), strict=True):
        direction += step * (factor - change @ direction / (step @ change))
    return direction
