"""What programs may rely on. A line of ``public.txt`` may be added, but never taken away.

After adding a name, a flag or a route, run ``python -m tests.test_public_names``.
"""

import inspect
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import pytest
import typer

import guard
import guard_hosts
from guard import hookspecs, plugin
from guard.cli.app import app
from guard.web import create_app

ADAPTERS = [f"guard_hosts.{host}" for host in ("langchain", "openai_agents", "pydantic_ai")]
PINNED = Path(__file__).with_name("public.txt")


def signature(name, function):
    parameters = [p for p in inspect.signature(function).parameters if p not in ("self", "cls")]
    return [name, *(f"{name}({parameter}=)" for parameter in parameters)]


def described(name, thing):
    if inspect.isfunction(thing):
        return signature(name, thing)
    lines = [name]
    if inspect.isclass(thing):
        fields = [*getattr(thing, "model_fields", ()), *getattr(thing, "__dataclass_fields__", ())]
        lines += [f"{name}.{field}" for field in {*fields, *getattr(thing, "_fields", ())}]
        for member, value in vars(thing).items():
            if inspect.isfunction(value) and member == "__init__":
                lines += signature(name, value)
            elif inspect.isfunction(value) and not member.startswith(("_", "model_")):
                lines += signature(f"{name}.{member}", value)
    return lines


def flags(command, path="guard"):
    yield path
    yield from (f"{path} {flag}" for p in command.params for flag in p.opts if flag[0] == "-")
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from flags(subcommand, f"{path} {name}")


def routes():
    with tempfile.TemporaryDirectory() as folder:
        served = create_app(Path(folder), upstream="http://127.0.0.1:1/v1")
        served.state.bot.close()
    return [
        f"{m.upper()} {path}"
        for path, methods in served.openapi()["paths"].items()
        for m in methods
    ]


def surface():
    lines = [*flags(typer.main.get_command(app)), *routes()]
    for module in (guard, plugin, guard_hosts, *map(import_module, ADAPTERS)):
        for name in module.__all__:
            again = module is plugin and name in guard.__all__
            lines += described(
                f"{module.__name__}.{name}", None if again else getattr(module, name)
            )
    for name, hook in vars(hookspecs).items():
        lines += signature(f"hook {name}", hook) if name.startswith("guard_") else []
    return sorted(set(lines))


def test_the_public_surface_is_the_pinned_one():
    assert surface() == PINNED.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("missing", "arguments", "extra"),
    [
        ("fastapi", ["serve", "--demo"], "web"),
        ("openai", ["chat", "--base-url", "http://127.0.0.1:1/v1", "--model", "m"], "llm"),
    ],
)
def test_without_its_extra_a_feature_gives_the_install_command(missing, arguments, extra):
    script = f"import sys; sys.modules[{missing!r}] = None; from guard.cli import main; main()"
    ran = subprocess.run(
        [sys.executable, "-c", script, *arguments], input="hi\n", capture_output=True, text=True
    )
    assert (ran.returncode, f'pip install ".[{extra}]"' in ran.stderr) == (2, True)


if __name__ == "__main__":
    PINNED.write_text("\n".join(surface()) + "\n", encoding="utf-8")
