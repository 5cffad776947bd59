"""Builds the zip that AstrBot's dashboard installs: ``python pack.py WHEEL ZIP``."""

import sys
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

HERE = Path(__file__).resolve().parent


def requirements(wheel: Path) -> str:
    """What the wheel needs, for AstrBot to install. Its own ``openai`` serves the ``llm`` extra."""
    [info] = (path for path in zipfile.Path(wheel).iterdir() if path.name.endswith(".dist-info"))
    needed = PathDistribution(info).requires or ()
    return "".join(f"{line}\n" for line in needed if "extra ==" not in line)


def pack(wheel: Path, target: Path) -> None:
    """The plugin, the wheel and its requirements, in one folder."""
    files = [path for path in HERE.iterdir() if path.suffix in (".py", ".json", ".yaml")]
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted([*files, wheel, HERE.parent.parent / "LICENSE"]):
            if path.name != Path(__file__).name:
                archive.write(path, f"{HERE.name}/{path.name}")
        archive.writestr(f"{HERE.name}/requirements.txt", requirements(wheel))


if __name__ == "__main__":
    pack(*map(Path, sys.argv[1:]))
