"""Turns the dashboard's form into a guard."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from guard import Guard, Settings

_ON_THE_FORM = ("mode", "retries", "on_fail", "fallback", "on_error", "names")
_LEFT_OPEN: tuple[object, ...] = ("", "auto", [], None)


def open_guard(folder: Path, form: Mapping[str, Any], timezone: str | None) -> Guard:
    """The form outranks the folder's ``guard.toml``, and that outranks AstrBot's time zone."""
    settings: dict[str, Any] = {"timezone": timezone} if timezone else {}
    if (file := folder / "guard.toml").is_file():
        settings |= Settings.load(file).model_dump(exclude_unset=True)
    settings |= {key: form[key] for key in _ON_THE_FORM if form.get(key) not in _LEFT_OPEN}
    return Guard(folder if form.get("remember", True) else None, settings)
