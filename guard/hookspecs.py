"""The plugin contract. An implementation names only the arguments that it wants."""

from collections.abc import Iterable, Sequence

import pluggy
from pydantic import BaseModel

from guard.rules import Flag, Review, Rule
from guard.settings import Settings
from guard.transcript import Reader
from guard.turn import Turn
from guard.verdict import Finding, Verdict

PROJECT = "reply_guard"
"""Also the entry-point group through which plugins are found."""

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def guard_rules() -> Iterable[Rule]:
    """Declare the rules that this plugin reports."""


@hookspec
def guard_settings() -> type[BaseModel]:
    """Give the model for this plugin's table, ``[plugins.<name>]``; read it with `Settings.of`."""


@hookspec
def guard_check(turn: Turn, settings: Settings, rules: Sequence[Rule]) -> Iterable[Flag] | None:
    """Report what is wrong with the reply. ``rules`` are those of all plugins."""


@hookspec
def guard_review(
    turn: Turn, findings: Sequence[Finding], settings: Settings, rules: Sequence[Rule]
) -> Review | None:
    """Confirm, clear or add findings, after all checks have run."""


@hookspec
def guard_verdict(turn: Turn, verdict: Verdict) -> None:
    """Observe a verdict, for logs or metrics."""


@hookspec
def guard_readers() -> Iterable[Reader]:
    """Add transcript formats to `guard audit`."""
