"""Runs a recall, with the semantic arm if there is an embedder and it works."""

from guard.errors import GuardError
from guard.llm import Embedder
from guard.memory.fusion import Request, fuse
from guard.memory.recall import Recall
from guard.memory.scope import Viewer
from guard.memory.semantic import Vectors
from guard.memory.source import Source, log


class Recaller:
    """A source together with its optional embedder."""

    def __init__(self, source: Source, embedder: Embedder | None) -> None:
        self._source = source
        self._vectors = None if embedder is None else Vectors(source, embedder)

    def recall(self, viewer: Viewer, request: Request) -> Recall:
        """Recall for a chat. If the embedder fails, the trace says so and keywords go on alone."""
        similar: dict[int, float] = {}
        failure = None
        if self._vectors is not None and request.text.strip():
            try:
                similar = self._vectors.similar(viewer, request)
            except Exception as error:  # The embedder is anybody's function.
                failure = f"{type(error).__name__}: {error}"
                log.warning("recalling by keywords alone, as the embedder failed: %s", failure)
        recall = self._source.read(lambda cards: fuse(cards, viewer, request, similar))
        if failure is None:
            return recall
        return Recall(items=recall.items, trace=recall.trace.model_copy(update={"error": failure}))

    def embed_all(self) -> int:
        """Embed every live memory that has no vector yet."""
        if self._vectors is None:
            raise GuardError("there is no embedder; pass one, or set [embedder] in guard.toml")
        return self._vectors.embed_all()
