"""Scaffolding: the machinery shows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from guard.plugin import Flag, Rule, Turn, hookimpl, load_rules
from guard_checks.scaffolding.instruction import find_instruction
from guard_checks.scaffolding.machinery import find_error, find_markup
from guard_checks.scaffolding.ventriloquism import find_ventriloquism


@hookimpl
def guard_rules() -> list[Rule]:
    return load_rules(Path(__file__).with_name("rules.toml"))


@hookimpl
def guard_check(turn: Turn, rules: Sequence[Rule]) -> Iterator[Flag]:
    flags = (
        find_markup(turn),
        find_error(turn),
        find_instruction(turn, rules),
        find_ventriloquism(turn),
    )
    return filter(None, flags)
