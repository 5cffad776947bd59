"""The plugin's settings, from ``.env`` or the environment."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from guard import Guard, Settings


class Config(BaseModel):
    """All are optional."""

    guard_plugins: set[str] = set()
    """The plugins whose messages are checked, by name or by module."""
    guard_folder: Path | None = None
    """Where memories, messages, verdicts and tokens are kept."""
    guard_settings: dict[str, Any] = {}
    """As in ``guard.toml``. Each key here replaces that key of the folder's file."""

    def open(self, nicknames: Iterable[str]) -> Guard:
        """The guard that these settings describe. By default it answers to NoneBot's nicknames."""
        settings: dict[str, Any] = {"names": sorted(filter(None, nicknames))}
        if self.guard_folder and (file := self.guard_folder.expanduser() / "guard.toml").is_file():
            settings |= Settings.load(file).model_dump(exclude_unset=True)
        return Guard(self.guard_folder, settings | self.guard_settings)
