"""The store in figures."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import NamedTuple, get_args

from guard.memory import decay
from guard.memory.cards import Cards
from guard.memory.stored import State
from guard.records import Kind, Record


class KindStatistics(Record):
    """The live memories of one kind, and the curve by which they fade."""

    count: int
    mean_weight: float
    mean_effective_weight: float
    mean_idle_days: float
    archivable: int
    grace: int
    step: float
    floor: float


class Statistics(Record):
    """Figures of the live memories; `states` counts the others too."""

    total: int
    new_today: int
    with_identity: int
    mean_weight: float
    people: int
    groups: int
    relations: int
    lessons: int
    states: dict[State, int]
    layers: dict[decay.Layer, int]
    kinds: dict[Kind, KindStatistics]


class _Tally(NamedTuple):
    """The live memories of one kind and effective weight."""

    effective: float
    size: int
    weight: float
    idle: int
    archivable: int
    new: int


def gather_statistics(cards: Cards, midnight: datetime) -> Statistics:
    """Count the cards. ``midnight`` is when today began."""
    tallies: dict[Kind, list[_Tally]] = defaultdict(list)
    layers: Counter[decay.Layer] = Counter()
    for kind, *figures in cards.db.execute(
        f"""SELECT kind, effective, count(*), sum(weight), sum(idle), sum({decay.ARCHIVABLE_SQL}),
        sum(at >= ?) FROM weighed WHERE state = 'live' GROUP BY kind, effective""",
        (midnight.timestamp(),),
    ):
        tallies[kind].append(tally := _Tally(*figures))
        layers[decay.layer_of(tally.effective)] += tally.size
    every = [tally for of_kind in tallies.values() for tally in of_kind]
    states = dict(cards.db.execute("SELECT state, sum(size) FROM shelves GROUP BY state"))
    families = dict(
        cards.db.execute(
            """SELECT family, count(*) FROM weighed
            WHERE family <> 'plain' AND state = 'live' GROUP BY family"""
        )
    )
    people, groups, identified = cards.db.execute(
        """SELECT count(DISTINCT user), count(DISTINCT grp), total(size * (user NOT NULL))
        FROM shelves WHERE state = 'live'"""
    ).fetchone()
    return Statistics(
        total=layers.total(),
        new_today=sum(tally.new for tally in every),
        with_identity=identified,
        mean_weight=_mean(sum(tally.weight for tally in every), layers.total()),
        people=people,
        groups=groups,
        relations=families.get("relation", 0),
        lessons=families.get("lesson", 0),
        states={state: states.get(state, 0) for state in get_args(State)},
        layers={layer: layers[layer] for layer in decay.LAYERS},
        kinds={kind: _of_kind(kind, tallies[kind]) for kind in decay.CURVES},
    )


def _of_kind(kind: Kind, tallies: list[_Tally]) -> KindStatistics:
    count = sum(tally.size for tally in tallies)
    return KindStatistics(
        count=count,
        mean_weight=_mean(sum(tally.weight for tally in tallies), count),
        mean_effective_weight=_mean(sum(tally.effective * tally.size for tally in tallies), count),
        mean_idle_days=_mean(sum(tally.idle for tally in tallies), count),
        archivable=sum(tally.archivable for tally in tallies),
        step=0 if kind == "address" else decay.STEP,
        **decay.CURVES[kind]._asdict(),
    )


def _mean(total: float, count: int) -> float:
    return round(total / count, 2) if count else 0.0
