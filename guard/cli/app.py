"""Gathers the commands, and turns errors into one line and an exit code."""

import io
import sys
from typing import Annotated

import typer

from guard.cli import audit, chat, check, evaluate, memory, rules, serve, tokens
from guard.cli.output import complain
from guard.errors import GuardError

BAD_INPUT = 2

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command("check")(check.command)
app.command("audit")(audit.command)
app.command("eval")(evaluate.command)
app.command("rules")(rules.command)
app.add_typer(memory.app, name="memory")
app.command("tokens")(tokens.command)
app.command("chat")(chat.command)
app.command("serve")(serve.command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"reply-guard {version('reply-guard')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Check a chat bot's replies before they are sent, or audit them afterwards."""


def main() -> None:
    """Run the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows defaults to a code page that cannot hold Chinese.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="guard")
    except GuardError as error:
        complain(str(error))
        sys.exit(BAD_INPUT)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(BAD_INPUT)
