"""``guard check``"""

import json
import sys
from typing import Annotated, Any

import typer

from guard.cli.findings import show_finding
from guard.cli.options import ConfigOption, JsonOption, load_settings
from guard.cli.output import print_json, terminal
from guard.errors import GuardError, validated
from guard.evaluation.cases import LABEL_KEYS
from guard.pipeline import Verifier
from guard.text import printable
from guard.turn import Turn
from guard.verdict import Verdict


def command(
    reply: Annotated[
        str | None, typer.Argument(help="The reply. Leave it out to pipe in a turn as JSON.")
    ] = None,
    memory: Annotated[
        list[str] | None, typer.Option(help="Something that was recalled. Repeatable.")
    ] = None,
    user_said: Annotated[
        list[str] | None, typer.Option(help="A message from the user, oldest first. Repeatable.")
    ] = None,
    promise: Annotated[
        list[str] | None, typer.Option(help="An open promise on record. Repeatable.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="What is given here is all that the bot knew.")
    ] = False,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check one reply. Exits 0 if it passes, 1 if it is blocked, 2 on bad input."""
    given: dict[str, Any] = _piped_turn() if reply is None else {"reply": reply}
    turn = validated(Turn, given)
    messages = [{"role": "user", "content": said} for said in user_said or ()]
    for field, more in {"memories": memory, "history": messages, "promises": promise}.items():
        if more or strict:
            given[field] = [*(getattr(turn, field) or ()), *(more or ())]
    turn = validated(Turn, given)
    verdict = Verifier(load_settings(config)).verify_turn(turn)
    if as_json:
        print_json(verdict.model_dump())
    else:
        _show(turn.reply, verdict)
    raise typer.Exit(0 if verdict.ok else 1)


def _piped_turn() -> dict[str, Any]:
    piped = b"" if sys.stdin.isatty() else sys.stdin.buffer.read()
    if not piped.strip():
        raise GuardError("give a reply, or pipe in a turn as JSON")
    try:
        turn = json.loads(piped)
    except (ValueError, RecursionError) as error:
        raise GuardError(f"standard input is not JSON: {error}") from None
    if not isinstance(turn, dict):
        raise GuardError('standard input should be one JSON object with a "reply"')
    return {key: value for key, value in turn.items() if key not in LABEL_KEYS}


def _show(reply: str, verdict: Verdict) -> None:
    console = terminal()
    for finding in verdict.findings:
        show_finding(console, reply, finding)
    for error in verdict.errors:
        console.print(f"A plugin failed: {printable(error)}", style="yellow")
    if verdict.skipped:
        console.print(
            f"Skipped, as it is neither Chinese nor English: {', '.join(verdict.skipped)}"
        )
    console.print("Passed." if verdict.ok else "Blocked.", style="green" if verdict.ok else "red")
