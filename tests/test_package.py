"""The wheel, installed with a third party's plugin beside it, and used from somewhere else."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """A Python that has both wheels, and this environment's dependencies but not its checkout."""
    home = tmp_path_factory.mktemp("installed")
    for project in (ROOT, ROOT / "examples" / "no_shouting"):
        build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home / "wheels"]
        subprocess.run(build, cwd=project, check=True, capture_output=True)
    venv.create(home / "venv", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home / "venv", "platbase": home / "venv"})
    executable = Path(paths["scripts"], "python")
    install = ["pip", "--python", executable, "install", "--no-deps", "--no-index", "--no-compile"]
    wheels = list((home / "wheels").iterdir())
    subprocess.run([sys.executable, "-m", *install, *wheels], check=True, capture_output=True)
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return executable


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")


def test_it_runs_from_a_folder_that_has_plugins_of_its_own(python, tmp_path):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins" / "__init__.py").write_text("raise SystemExit('the wrong plugins')")
    arguments = ["check", "你上次说住在上海", "--memory", "她住在杭州"]
    for command in ([python.with_name("guard")], [python, "-m", "guard"]):
        ran = run(*command, *arguments, cwd=tmp_path)
        assert (ran.returncode, ran.stderr) == (1, "")
        assert "provenance/contradicted" in ran.stdout


def test_a_plugin_is_found_through_its_entry_point(python, tmp_path):
    (tmp_path / "guard.toml").write_text("plugins.no_shouting.words = 2")
    ran = run(python, "-m", "guard", "check", "Please GO HOME soon", "--json", cwd=tmp_path)
    assert json.loads(ran.stdout)["constraint"] == 'Say "GO HOME" without the capitals.'


def test_importing_is_silent_and_light(python, tmp_path):
    heavy = "guard_checks guard.memory guard.chat typer fastapi openai jieba rjieba numpy sqlite3"
    script = f"import guard, sys; print(set({heavy!r}.split()) & set(sys.modules), guard.__file__)"
    ran = run(python, "-c", script, cwd=tmp_path)
    assert ran.stdout.startswith(f"set() {python.parent.parent}")
    assert ran.stderr == ""


def test_the_docs_show_the_plugin_that_is_tested():
    source = (ROOT / "examples/no_shouting/guard_no_shouting.py").read_text(encoding="utf-8")
    assert source in (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
