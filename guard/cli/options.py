"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from guard.settings import Settings, find_settings

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DirOption = Annotated[Path, typer.Option("--dir", envvar="GUARD_DIR", help="The guard folder.")]
OptionalDirOption = Annotated[
    Path | None, typer.Option("--dir", envvar="GUARD_DIR", help="The guard folder.")
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", help="A settings file, in place of guard.toml.")
]


def load_settings(config: Path | None, folder: Path | None = None) -> Settings:
    """The file that was named, else the ``guard.toml`` in the guard folder, else the one here."""
    if config is not None:
        return Settings.load(config)
    return find_settings(*filter(None, [folder, Path()]))
