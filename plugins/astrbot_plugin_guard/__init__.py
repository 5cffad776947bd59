"""The AstrBot plugin. Its zip carries reply-guard's wheel, which is unpacked here on first use.

AstrBot's pip cannot install it: a path in ``requirements.txt`` would depend on the working folder.
"""

import importlib
import sys
import tempfile
import zipfile
from pathlib import Path


def _use(wheel: Path) -> None:
    home = wheel.with_suffix("")
    if not home.is_dir():
        with tempfile.TemporaryDirectory(dir=wheel.parent) as scratch:
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(Path(scratch, "whole"))
            Path(scratch, "whole").rename(home)
    if str(home) not in sys.path:
        sys.path.insert(0, str(home))
    importlib.invalidate_caches()


if _wheel := max(Path(__file__).parent.glob("reply_guard-*.whl"), default=None):
    _use(_wheel)
