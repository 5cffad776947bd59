"""Every example in the README and the docs runs, and prints what the page shows."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
import types
from pathlib import Path

import pytest

from guard import Verifier

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(.*)\n((?s:.*?))^```\n(?=(?:\n```text\n((?s:.*?))^```$)?)", re.MULTILINE)

each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))


def lines(text):
    return [line.rstrip() for line in text.strip().splitlines()]


def run_console(block):
    for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = session.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "guard"
        ran = subprocess.run(
            [sys.executable, "-m", "guard", *arguments],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"COLUMNS": "100"},
        )
        assert lines(ran.stdout + ran.stderr) == lines(shown)


@each_page
def test_examples(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    for kind, block, shown in BLOCK.findall(path.read_text(encoding="utf-8")):
        if kind == "python":
            exec(compile(block, path.name, "exec"), vars(module))
            printed = capsys.readouterr().out
            assert not shown or lines(printed) == lines(shown)
        elif kind == "toml":
            Verifier(tomllib.loads(block))
        elif kind == 'console title="try it"':
            run_console(block)


@each_page
def test_links_lead_somewhere(path):
    prose = BLOCK.sub("", path.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []
