"""Reads the usage objects of OpenAI, DeepSeek, Anthropic and the agent frameworks."""

from collections.abc import Mapping

from guard.errors import GuardError
from guard.verdict import Usage

_INPUT = ("prompt_tokens", "input_tokens", "input")
_OUTPUT = ("completion_tokens", "output_tokens", "output")
# Providers may give the same figure under two names, so the first one found counts.
_CACHED = (
    "prompt_cache_hit_tokens",
    "prompt_tokens_details.cached_tokens",
    "input_tokens_details.cached_tokens",
    "input_token_details.cache_read",
    "cache_read_tokens",
    "cached",
)


def read_usage(reported: object, *, model: str | None = None) -> Usage:
    """A provider's usage, as an object or a dict, with `input` always including the cache."""
    if isinstance(reported, Usage):
        return reported.model_copy(update={"model": model or reported.model})
    sent, received = _count(reported, *_INPUT), _count(reported, *_OUTPUT)
    if sent is None and received is None:
        raise GuardError("it has no count of input or output tokens", field="usage")
    # Anthropic alone leaves what it read from or wrote to the cache out of its input.
    read = _count(reported, "cache_read_input_tokens") or 0
    written = _count(reported, "cache_creation_input_tokens") or 0
    apart = 0 if _count(reported, "prompt_tokens") is not None else read + written
    total = (sent or 0) + apart
    cached = min(total, _count(reported, *_CACHED) or read)
    return Usage(input=total, cached=cached, output=received or 0, model=model)


def _count(reported: object, *paths: str) -> int | None:
    for path in paths:
        value = reported
        for key in path.split("."):
            value = value.get(key) if isinstance(value, Mapping) else getattr(value, key, None)
        if value is not None:
            if type(value) is not int or value < 0:
                raise GuardError("should be a count of tokens", field=f"usage.{path}")
            return value
    return None
