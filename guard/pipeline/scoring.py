"""Turns findings into the five scores."""

from collections.abc import Sequence

from guard.verdict import Dimension, Level, Scores

WEIGHTS: dict[Dimension, float] = {
    "fact": 0.3,
    "risk": 0.3,
    "expression": 0.2,
    "relation": 0.1,
    "intent": 0.1,
}
_KEPT: dict[Level, float] = {"block": 0.25, "note": 0.9}
_CLEAN = Scores.model_construct()


def score(faults: Sequence[tuple[Dimension, Level]]) -> Scores:
    """Each finding leaves a share of its dimension's score; the total is their weighted sum."""
    if not faults:
        return _CLEAN
    scores = dict.fromkeys(WEIGHTS, 1.0)
    for dimension, level in faults:
        scores[dimension] *= _KEPT[level]
    total = sum(WEIGHTS[dimension] * value for dimension, value in scores.items())
    return Scores(
        **{name: round(value, 3) for name, value in scores.items()}, total=round(total, 3)
    )
