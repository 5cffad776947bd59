"""The semantic arm: cosine similarity to the query, over vectors that are cached by model."""

import heapq
import math
import zlib
from array import array
from collections.abc import Sequence
from functools import cached_property, partial

from guard.errors import GuardError
from guard.llm import Embedder, embed
from guard.memory.cards import AMONG, Cards, listed
from guard.memory.fusion import Request
from guard.memory.scope import Viewer
from guard.memory.search import Condition
from guard.memory.source import Source
from guard.settings import Endpoint

_BATCH = 64
_BATCHES_IN_A_RECALL = 4
_PROBE = "What do you remember? 你还记得什么？"


class Vectors:
    """Embeds each memory once. The embedder is never called while the folder is locked."""

    def __init__(self, source: Source, embedder: Embedder) -> None:
        self._source = source
        self._embedder = embedder

    def similar(self, viewer: Viewer, request: Request) -> dict[int, float]:
        """The cards that the chat may see and that are most like the query, above the floor."""

        def visible(cards: Cards) -> Condition:
            shelves = viewer.shelves(cards, request.text)
            numbers = (s.number for s in shelves if s.state == "live" and viewer.sees(s))
            return Condition(f"shelf {AMONG}", (listed(numbers),))

        scope, condition, model = self._source.read(visible), request.condition(), self._model
        for _ in range(_BATCHES_IN_A_RECALL):
            if self._embed_batch(scope) < _BATCH:
                break
        query = tuple(self._unit_vectors([request.text])[0])
        floor = self._source.settings.memory.similarity_floor

        def compare(cards: Cards) -> dict[int, float]:
            rows = cards.db.execute(
                f"""SELECT card, vector FROM weighed CROSS JOIN vectors USING (card)
                WHERE model = ? AND {scope.sql} AND {condition.sql}""",
                (model, *scope.parameters, *condition.parameters),
            )
            scored = ((_cosine(query, array("f", vector)), card) for card, vector in rows)
            best = heapq.nlargest(request.depth, scored)
            return {card: cosine for cosine, card in best if cosine >= floor}

        return self._source.read(compare)

    def embed_all(self) -> int:
        """Embed every live memory that has no vector yet. Returns how many there were."""
        total = 0
        while embedded := self._embed_batch(Condition("state = 'live'")):
            total += embedded
        return total

    @cached_property
    def _model(self) -> str:
        if isinstance(self._embedder, Endpoint):
            return f"{self._embedder.model} at {self._embedder.base_url}"
        # Every model's `encode` has the same name, so a function is known by what it answers too.
        [probe] = self._unit_vectors([_PROBE])
        name = getattr(self._embedder, "__qualname__", type(self._embedder).__qualname__)
        return f"{name} {zlib.crc32(bytes(value > 0 for value in probe)):08x}"

    def _embed_batch(self, scope: Condition) -> int:
        model = self._model
        bound = (*scope.parameters, model)
        missing = f"""SELECT id, json_extract(record, '$.text') FROM weighed WHERE {scope.sql}
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE card = weighed.card AND model = ?)
            LIMIT {_BATCH}"""
        rows = self._source.read(lambda cards: cards.db.execute(missing, bound).fetchall())
        if rows:
            vectors = self._unit_vectors([text for _, text in rows])
            found = [(model, v.tobytes(), *row) for v, row in zip(vectors, rows, strict=True)]
            self._source.cache(partial(_keep, found))
        return len(rows)

    def _unit_vectors(self, texts: list[str]) -> list["array[float]"]:
        vectors = embed(self._embedder, texts)
        lengths = [math.hypot(*vector) for vector in vectors]
        if not all(map(math.isfinite, lengths)) or not all(vectors):
            raise GuardError("the embedder gave a vector that is empty or not finite")
        return [
            array("f", [value / (length or 1) for value in vector])
            for vector, length in zip(vectors, lengths, strict=True)
        ]


def _keep(found: list[tuple[object, ...]], cards: Cards) -> None:
    # A memory that was edited or erased in the meantime gets no vector.
    cards.db.executemany(
        """REPLACE INTO vectors SELECT card, ?, ? FROM cards
        WHERE id = ? AND json_extract(record, '$.text') = ?""",
        found,
    )


def _cosine(one: Sequence[float], other: Sequence[float]) -> float:
    """Of two unit vectors, by way of `math.dist`, which runs at the speed of C."""
    if not (any(one) and any(other)):
        return 0.0
    return 1 - math.dist(one, other) ** 2 / 2
