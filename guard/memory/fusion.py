"""Recall itself: the keyword, semantic and weight arms, fused by reciprocal rank."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from pydantic import Field, StrictStr

from guard.memory import terms
from guard.memory.cards import AMONG, Cards, listed
from guard.memory.recall import Ranks, Recall, Trace
from guard.memory.scope import Shelf, Viewer
from guard.memory.search import ANY, Condition, search
from guard.memory.stored import MAX_CHARACTERS, Context, Family, StoredMemory
from guard.records import Kind, Record

_RRF_OFFSET = 10  # At the usual 60, being 40th in two arms beats being first in one.
_KEYWORD, _SEMANTIC, _WEIGHT = 0.6, 0.6, 0.4
_CLEARLY_SIMILAR = 0.2  # How far above the floor a similarity must lie to count as a hit.


class Request(Record):
    """What a caller asks of a recall."""

    query: StrictStr
    limit: int = Field(12, ge=1, le=10_000)
    char_budget: int | None = Field(None, ge=0)
    min_weight: float | None = None
    kind: Kind | None = None
    context: Context | None = None
    family: Family | None = None

    @property
    def text(self) -> str:
        """The query; of a very long one, the end."""
        return self.query[-MAX_CHARACTERS:]

    @property
    def depth(self) -> int:
        """How many candidates each arm gives: some spare, for ties and for what does not fit."""
        return 2 * max(10, self.limit)

    def condition(self) -> Condition:
        """The filters, for SQLite."""
        condition = ANY
        for sql, value in {
            "effective >= ?": self.min_weight,
            "+kind = ?": self.kind,
            "family = ?": self.family,
        }.items():
            if value is not None:
                condition = condition.also(sql, value)
        return _bound_to(self.context, condition) if self.context else condition


def fuse(cards: Cards, viewer: Viewer, request: Request, similar: Mapping[int, float]) -> Recall:
    """Recall for a chat. ``similar`` is the semantic arm: similarities by card."""
    live = [shelf for shelf in viewer.shelves(cards, request.text) if shelf.state == "live"]
    shelves = [shelf for shelf in live if viewer.sees(shelf)]
    condition = request.condition()
    query = terms.words(request.text) + terms.grams(request.text)
    matches = search(cards, shelves, query, request.depth, condition)
    keyword = _dense_ranks({match.card: match.score for match in matches})
    semantic = _dense_ranks(similar)
    relevance = {
        card: _share(_KEYWORD, keyword.get(card)) + _share(_SEMANTIC, semantic.get(card))
        for card in keyword | semantic
    }
    in_view = listed(shelf.number for shelf in shelves)
    matched = f"SELECT card, effective FROM weighed WHERE card {AMONG} AND +shelf {AMONG}"
    weights = dict(cards.db.execute(matched, (listed(relevance), in_view)))
    # Relevance alone decides who gets in. Weight breaks ties, fills the rest, and sways the order.
    relevant = sorted(weights, key=lambda card: (relevance[card], weights[card], card))[::-1]

    heaviest = _heaviest(cards, in_view, condition, request.depth)
    addresses = _addresses(cards, viewer, shelves, request)
    chosen, over_budget = _fill(cards, request, addresses, chain(relevant, heaviest))
    by_weight = _dense_ranks({card: memory.effective_weight for card, memory in chosen.items()})
    real = {match.card for match in matches if match.real}
    clear = viewer.settings.similarity_floor + _CLEARLY_SIMILAR
    real |= {card for card, similarity in similar.items() if similarity >= clear}
    scores = {card: relevance.get(card, 0) + _share(_WEIGHT, by_weight[card]) for card in chosen}
    order = sorted(chosen, key=lambda card: (card not in addresses, -scores[card]))
    ranks = tuple(
        Ranks(
            id=chosen[card].id,
            keyword=keyword.get(card),
            semantic=semantic.get(card),
            weight=by_weight[card],
            score=scores[card],
            matched=card in real,
        )
        for card in order
    )
    items = [
        chosen[card] if viewer.group is None else viewer.marked(chosen[card]) for card in order
    ]
    withheld = sum(shelf.size for shelf in live) - sum(shelf.size for shelf in shelves)
    trace = Trace(ranks=ranks, withheld=withheld, over_budget=over_budget)
    return Recall(items=tuple(items), trace=trace)


def _share(arm: float, rank: int | None) -> float:
    return 0.0 if rank is None else arm / (_RRF_OFFSET + rank)


def _dense_ranks(scores: Mapping[int, float]) -> dict[int, int]:
    """Ranks 1, 1, 2: with 1, 1, 3, a crowd of equal weights would outvote the keywords."""
    places = {score: place for place, score in enumerate(sorted(set(scores.values()))[::-1], 1)}
    return {card: places[score] for card, score in scores.items()}


def _heaviest(cards: Cards, shelves: str, condition: Condition, limit: int) -> Iterator[int]:
    """Lazy, as it weighs every card in view, and the matches often leave no room to fill."""
    rows = cards.db.execute(
        f"""SELECT card FROM weighed WHERE shelf {AMONG} AND {condition.sql}
        ORDER BY effective DESC, card DESC LIMIT ?""",
        (shelves, *condition.parameters, limit),
    )
    yield from (card for (card,) in rows.fetchall())


def _addresses(
    cards: Cards, viewer: Viewer, shelves: Sequence[Shelf], request: Request
) -> list[int]:
    """The speaker's forms of address, this chat's first; none if one sort of memory is asked."""
    if request.context or request.family or request.kind not in (None, "address"):
        return []
    here = {s.number: s.group == viewer.group for s in shelves if s.user == viewer.user}
    rows = cards.db.execute(
        f"SELECT shelf, card FROM cards WHERE shelf {AMONG} AND kind = 'address'", [listed(here)]
    )
    return [card for _, card in sorted(((here[shelf], card) for shelf, card in rows), reverse=True)]


def _fill(
    cards: Cards, request: Request, addresses: list[int], candidates: Iterator[int]
) -> tuple[dict[int, StoredMemory], int]:
    """The addresses, then candidates while there is room; and how many were too long."""
    chosen: dict[int, StoredMemory] = {}
    queue, seen, said = chain(addresses, candidates), set(), set()
    room = float("inf") if request.char_budget is None else request.char_budget
    places, over_budget = max(request.limit, len(addresses)), 0
    while batch := list(islice(queue, places - len(chosen))):
        unseen = [card for card in dict.fromkeys(batch) if card not in seen]
        seen.update(unseen)
        memories = cards.by_card(f"card {AMONG}", listed(unseen))
        for card in unseen:
            memory = memories[card]
            saying = (memory.user, memory.user is None and memory.name, memory.text)
            if saying in said:  # The same thing, learned in two places.
                continue
            if len(memory.text) > room and chosen and card not in addresses:
                over_budget += 1
                continue
            chosen[card] = memory
            said.add(saying)
            room -= len(memory.text)
    return chosen, over_budget


def _bound_to(context: Context, condition: Condition) -> Condition:
    """Every field that is given must be equal, and every person given must have been there."""
    for field in ("place", "activity", "channel"):
        if (value := getattr(context, field)) is not None:
            sql = f"json_extract(record, '$.context.{field}') = ? COLLATE NOCASE"
            condition = condition.also(sql, value)
    if context.emotion is not None:
        felt = "json_extract(record, '$.context.emotion'), json_extract(record, '$.emotion')"
        condition = condition.also(f"? COLLATE NOCASE IN ({felt})", context.emotion)
    if context.people:
        condition = condition.also(
            """NOT EXISTS (SELECT lower(value) FROM json_each(?)
            EXCEPT SELECT lower(value) FROM json_each(record, '$.context.people'))""",
            json.dumps(context.people),
        )
    return condition
