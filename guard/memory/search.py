"""BM25 over the postings of some shelves. Shelves outside them do not even sway the scores."""

import json
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from guard.memory import terms
from guard.memory.cards import AMONG, Cards, listed
from guard.memory.scope import Shelf

_SATURATION = 1.2  # BM25's k1
_LENGTH_BIAS = 0.5  # BM25's b
_SHARES = {terms.GRAM: 0.3}
_POSTINGS_BUDGET = 6000
_FEW = 3


class Condition(NamedTuple):
    """SQL over the `weighed` view, with its parameters."""

    sql: str = "1"
    parameters: tuple[object, ...] = ()

    def also(self, sql: str, *parameters: object) -> "Condition":
        """This condition and one more."""
        return Condition(f"{self.sql} AND {sql}", (*self.parameters, *parameters))


ANY = Condition()


class Match(NamedTuple):
    """A card that shares terms with a query."""

    card: int
    score: float
    real: bool
    """It shares a whole word, and one that tells it from most of the others."""


def search(
    cards: Cards,
    shelves: Sequence[Shelf],
    query: Iterable[str],
    limit: int,
    condition: Condition = ANY,
) -> list[Match]:
    """The cards that best match some terms, best first; of equals, the newest."""
    size = sum(shelf.size for shelf in shelves)
    numbers = listed(shelf.number for shelf in shelves)
    weighted = [
        (term, _SHARES.get(term[0], 1.0) * _rarity(found, size), _tells(term, found, size))
        for term, found in _affordable(cards, numbers, query)
    ]
    if not weighted:
        return []
    mean_length = max(1.0, sum(shelf.total_length for shelf in shelves) / size)
    base, slope = _SATURATION * (1 - _LENGTH_BIAS), _SATURATION * _LENGTH_BIAS / mean_length
    narrowing = "" if condition is ANY else f"CROSS JOIN weighed USING (card) WHERE {condition.sql}"
    rows = cards.db.execute(
        f"""WITH query (term, worth, tells) AS (VALUES {",".join(["(?,?,?)"] * len(weighted))})
        SELECT card, score, real FROM (
            SELECT card, round(sum(worth * count / (count + ? + ? * length)), 9) AS score,
                max(tells) AS real
            FROM query CROSS JOIN postings USING (term) WHERE shelf {AMONG} GROUP BY card
        ) {narrowing} ORDER BY score DESC, card DESC LIMIT ?""",
        (*chain(*weighted), base, slope, numbers, *condition.parameters, limit),
    )
    return [Match(*row) for row in rows]


def _affordable(cards: Cards, shelves: str, query: Iterable[str]) -> list[tuple[str, int]]:
    """The terms that occur, and how often: rarest first, as far as the budget goes."""
    counts = cards.db.execute(
        f"""SELECT value, (SELECT count(*) FROM postings WHERE shelf {AMONG} AND term = q.value)
        FROM json_each(?) AS q ORDER BY 2, 1""",
        (shelves, json.dumps(list(set(query)))),
    )
    chosen: list[tuple[str, int]] = []
    spent = 0
    for term, found in counts:
        spent += found
        if chosen and spent > _POSTINGS_BUDGET:
            break
        if found:
            chosen.append((term, found))
    return chosen


def _rarity(found: int, size: int) -> float:
    return math.log(1 + (size - found + 0.5) / (found + 0.5))


def _tells(term: str, found: int, size: int) -> bool:
    return terms.is_word(term) and found <= max(_FEW, size / 2)
