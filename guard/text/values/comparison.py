"""Says whether two values are the same, are different, or cannot be told apart."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from guard.text.values.days import dates, fits
from guard.text.values.value import Day, Value

Outcome = Literal["same", "different", "unclear"]

_BARE = {"age", "money", "quantity", "ordinal"}
"""What a bare number may stand for, as in "she is three"."""
_YEAR = 366 * 86400
_EDGE = 60  # Minutes by which people disagree over where the evening begins.


def comparable(a: Value, b: Value) -> bool:
    """Whether the two measure the same thing."""
    if a.kind == b.kind:
        return (
            a.kind == "clock" or a.unit == b.unit or (a.kind == "money" and not (a.unit and b.unit))
        )
    kinds = {a.kind, b.kind}
    return kinds == {"age", "duration"} or ("number" in kinds and not kinds.isdisjoint(_BARE))


def compare(
    a: Value, b: Value, said_a: datetime | None = None, said_b: datetime | None = None
) -> Outcome:
    """Compare two values, each with the time at which it was said if that is known."""
    if not comparable(a, b):
        return "unclear"
    if a.kind == "date":
        if said_a and said_b and said_a.tzinfo and said_b.tzinfo:
            said_b = said_b.astimezone(said_a.tzinfo)
        return _compare_days(a.day, b.day, said_a, said_b)
    if a.kind == "clock":
        return _compare_clocks(a, b)
    if a.kind != b.kind and "duration" in (a.kind, b.kind):
        years = [v.amount / _YEAR if v.kind == "duration" else v.amount for v in (a, b)]
        return "same" if abs(years[0] - years[1]) < 0.05 else "unclear"
    if abs(a.amount - b.amount) <= a.slack + b.slack + 1e-9:
        return "same"
    # A bare number may be in any unit: "120" of a weight is 斤 or pounds as well as kilos.
    return "unclear" if a.kind != b.kind and "quantity" in (a.kind, b.kind) else "different"


def agreement(
    ours: Value,
    theirs: Iterable[Value],
    said_ours: datetime | None = None,
    said_theirs: datetime | None = None,
) -> Outcome | None:
    """The best that any of ``theirs`` does for one value; `None` if none is comparable."""
    rivals = [value for value in theirs if comparable(ours, value)]
    if ours.kind == "clock" and ours.unit != "part":  # "Evening" does not vouch for any hour.
        rivals = [value for value in rivals if value.unit != "part"] or rivals
    distinct = {value._replace(start=0, end=0) for value in rivals} if len(rivals) > 1 else rivals
    outcomes = set()
    for value in distinct:
        outcomes.add(compare(ours, value, said_ours, said_theirs))
        if "same" in outcomes:
            break
    best_first: tuple[Outcome, ...] = ("same", "unclear", "different")
    return next((outcome for outcome in best_first if outcome in outcomes), None)


def _compare_clocks(a: Value, b: Value) -> Outcome:
    cycle = 720 if "12h" in (a.unit, b.unit) else 1440
    apart = min((a.amount - b.amount) % cycle, (b.amount - a.amount) % cycle)
    if a.unit == b.unit == "part":
        if apart <= max(a.slack, b.slack) / 2:
            return "same"
        return "unclear" if apart <= a.slack + b.slack else "different"
    if apart <= a.slack + b.slack + ("part" in (a.unit, b.unit)):
        return "same"
    near = "part" in (a.unit, b.unit) and apart <= a.slack + b.slack + _EDGE
    return "unclear" if near else "different"


def _compare_days(a: Day, b: Day, said_a: datetime | None, said_b: datetime | None) -> Outcome:
    shared = [(x, y) for x, y in zip(_named(a), _named(b), strict=True) if x and y]
    if any(x.isdisjoint(y) for x, y in shared):
        return "different"
    dates_a, dates_b = dates(a, said_a), dates(b, said_b)
    if dates_a and dates_b:
        common = len(set(dates_a).intersection(dates_b))
        return _by_share(common, min(len(dates_a), len(dates_b)))
    for anchored, other in ((dates_a, b), (dates_b, a)):
        if anchored and not other.step:
            outcome = _by_share(sum(fits(other, each) for each in anchored), len(anchored))
            return "same" if outcome == "unclear" and shared else outcome
    if a.step and b.step:
        return "same" if (a.step, a.offsets[0]) == (b.step, b.offsets[0]) else "unclear"
    return "same" if shared else "unclear"


def _named(day: Day) -> list[set[int]]:
    year, month = ({part} if part else set() for part in (day.year, day.month))
    return [year, month, set(day.days), set(day.weekdays)]


def _by_share(common: int, whole: int) -> Outcome:
    if common == whole:
        return "same"
    return "unclear" if common else "different"
