"""The one exception that callers catch, and the ways in which other failures become it."""

import difflib
import importlib
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)


class GuardError(Exception):
    """Bad input, bad settings, or a folder that cannot be used. The message names the cause."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.message = message
        self.field = field
        """Where the fault lies, such as ``history[2].role``, if it lies in one field."""


def validated(model: type[Model], data: Any, *, within: str = "") -> Model:
    """Build ``model`` from ``data``, or raise a `GuardError` that names the first bad field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise explained(error, within=within) from None


def explained(error: ValidationError, *, within: str = "") -> GuardError:
    """Restate pydantic's first complaint as one line, without the user's text in it."""
    return explain_one(error.errors()[0], within=within)


def explain_one(complaint: Mapping[str, Any], *, within: str = "") -> GuardError:
    """The same for a single complaint."""
    path = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part}" for part in complaint["loc"]
    )
    message = complaint["msg"].removeprefix("Value error, ")
    if complaint["type"].endswith("_type"):
        message += f", not {type(complaint['input']).__name__}"
    return GuardError(message, field=(within + path).lstrip(".") or None)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that ``name`` is no known ``what``, and suggest the nearest one that is."""
    choices = sorted(known)
    if nearest := difflib.get_close_matches(name, choices, n=1, cutoff=0.5):
        return f"unknown {what} {name!r}; did you mean {nearest[0]!r}?"
    return f"unknown {what} {name!r}; choose from: {', '.join(choices) or 'nothing'}"


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or answer with the command that installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise GuardError(
            f"this needs the {extra!r} extra ({error}). "
            f'In your reply-guard checkout, run: pip install ".[{extra}]"'
        ) from error
