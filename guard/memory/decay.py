"""How a memory fades with the active days on which it goes unused."""

from typing import Literal, NamedTuple

from guard.errors import GuardError, unknown
from guard.records import Kind

Layer = Literal["core", "important", "normal", "minor"]

MAX_WEIGHT = 10.0
CORE_WEIGHT = 9.0
STEP = 0.5
STEP_DAYS = 7
ARCHIVE_AFTER_DAYS = 90
LAYERS: dict[Layer, float] = {"core": CORE_WEIGHT, "important": 7.0, "normal": 5.0, "minor": 0.0}
"""Each layer's least effective weight."""


class Curve(NamedTuple):
    """After `grace` idle days a weight loses `STEP` every `STEP_DAYS`, down to `floor`."""

    grace: int
    floor: float


CURVES: dict[Kind, Curve] = {
    "address": Curve(0, MAX_WEIGHT),
    "promise": Curve(14, 5.0),
    "person": Curve(14, 4.0),
    "fact": Curve(14, 3.0),
    "preference": Curve(14, 3.0),
    "event": Curve(7, 1.0),
    "meme": Curve(7, 1.0),
}

# The same sums for SQLite, over the `weighed` view; a test holds the two together.
IDLE_SQL = "max(0, coalesce(days, 0) - last_active_day)"
WEIGHT_SQL = f"max(floor, weight - {STEP} * (max(0, {IDLE_SQL} - grace) / {STEP_DAYS}))"
ARCHIVABLE_SQL = f"""kind IN ('event', 'meme') AND weight < {CORE_WEIGHT}
    AND effective <= floor AND idle >= {ARCHIVE_AFTER_DAYS}"""


def effective_weight(weight: float, kind: Kind = "fact", idle_days: int = 0) -> float:
    """What a weight from 1 to 10 reads after so many active days without a hit."""
    if kind not in CURVES:
        raise GuardError(unknown("kind", str(kind), CURVES))
    if not isinstance(weight, int | float) or not 1 <= weight <= MAX_WEIGHT:
        raise GuardError("should be a number from 1 to 10", field="weight")
    if not isinstance(idle_days, int) or idle_days < 0:
        raise GuardError("should be a whole number of days, 0 or more", field="idle_days")
    steps = max(0, idle_days - CURVES[kind].grace) // STEP_DAYS
    return max(floor_of(weight, kind), weight - STEP * steps)


def floor_of(weight: float, kind: Kind) -> float:
    """The least that a weight can read. One that starts below its kind's floor stays as it is."""
    return MAX_WEIGHT if kind == "address" else float(min(weight, CURVES[kind].floor))


def layer_of(effective: float) -> Layer:
    """The layer in which an effective weight lies."""
    return next(layer for layer, least in LAYERS.items() if effective >= least)
