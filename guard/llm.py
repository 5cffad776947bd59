"""The one model client: any function, or an OpenAI-compatible endpoint."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from guard.errors import GuardError, require
from guard.settings import Endpoint
from guard.usage import read_usage
from guard.verdict import Usage

ChatMessages = list[dict[str, str]]


class Completion(NamedTuple):
    """A model's answer, and what it cost where that is known."""

    text: str
    usage: Usage | None = None


ChatModel = Callable[[ChatMessages], str | tuple[str, object]] | Endpoint
"""A function from chat-completions messages to the answer, or to ``(answer, usage)``."""
Embedder = Callable[[list[str]], Sequence[Sequence[float]]] | Endpoint
"""A function from texts to their vectors."""


def complete(model: ChatModel, messages: ChatMessages) -> Completion:
    """Ask a model once."""
    if isinstance(model, Endpoint):
        with _client(model) as client:
            response = client.chat.completions.create(model=model.model, messages=messages)
        if not getattr(response, "choices", None):
            raise GuardError(f"{model.base_url} did not answer with a chat completion")
        usage = read_usage(response.usage, model=model.model) if response.usage else None
        return Completion(response.choices[0].message.content or "", usage)
    answer = model(messages)
    text, reported = answer if isinstance(answer, tuple) else (answer, None)
    if not isinstance(text, str):
        raise GuardError(f"the model function returned {type(text).__name__}, not a string")
    return Completion(text, None if reported is None else read_usage(reported))


def embed(embedder: Embedder, texts: list[str]) -> list[list[float]]:
    """One vector for each text."""
    if isinstance(embedder, Endpoint):
        with _client(embedder) as client:
            rows = client.embeddings.create(model=embedder.model, input=texts).data
        vectors = [row.embedding for row in sorted(rows, key=lambda row: row.index)]
    else:
        vectors = list(embedder(texts))
    if len(vectors) != len(texts):
        raise GuardError(f"the embedder gave {len(vectors)} vectors for {len(texts)} texts")
    return [list(map(float, vector)) for vector in vectors]


def json_in(answer: str) -> Any:
    """The JSON object in a model's answer, which may follow reasoning or sit in a code fence."""
    visible = answer.rpartition("</think>")[2]
    try:
        return json.JSONDecoder().raw_decode(visible, visible.index("{"))[0]
    except (ValueError, RecursionError):
        raise GuardError("the model's answer holds no JSON object") from None


@contextmanager
def _client(endpoint: Endpoint) -> Iterator[Any]:
    openai = require("openai", extra="llm")
    try:
        # Local servers need no key, but the client insists on one.
        yield _connect(endpoint, os.environ.get(endpoint.api_key_env) or "none")
    except openai.APIStatusError as error:
        # Providers repeat the key in the body of an error, so only the status is passed on.
        raise GuardError(f"{endpoint.base_url} answered {error.status_code}") from None
    except openai.OpenAIError as error:
        raise GuardError(f"{endpoint.base_url}: {error}") from None


@lru_cache(maxsize=8)
def _connect(endpoint: Endpoint, key: str) -> Any:
    return require("openai", extra="llm").OpenAI(
        base_url=endpoint.base_url, api_key=key, timeout=endpoint.timeout, max_retries=0
    )
