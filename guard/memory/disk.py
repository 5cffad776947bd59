"""Replacing a file so that a crash leaves the old one or the new one, and never a part."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

UNFINISHED = ".unfinished"
"""The suffix of a replacement that is still being written."""

_REPLACE_TRIES = 100


@contextmanager
def replace_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of ``path`` once it is whole and on disk."""
    draft = path.with_name(path.name + UNFINISHED)
    try:
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _rename(draft: Path, path: Path) -> None:
    for _ in range(_REPLACE_TRIES):
        try:
            draft.replace(path)
        except PermissionError:  # Windows refuses while a reader has the file open.
            time.sleep(0.05)
        else:
            return
    draft.replace(path)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
