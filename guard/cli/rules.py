"""``guard rules``"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Any

import typer

from guard.cli.options import JsonOption
from guard.cli.output import print_json, table, terminal
from guard.errors import GuardError, unknown, validated
from guard.pipeline import Verifier
from guard.rules import Rule
from guard.turn import Turn

_PAGE_HEAD = """\
# Rules

Generated from the rules' own declarations by `guard rules --markdown`.

A check judges what the assistant itself asserts in this reply: not what it quotes, reports,
negates, supposes, translates, or writes inside requested fiction or code. Each rule's level can be
changed in the [settings](settings.md).
"""


def command(
    name: Annotated[str | None, typer.Argument(help="A check or a rule, to explain.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a docs page.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the rules, or explain some."""
    rules = _named(Verifier().rules, name)
    if as_json:
        print_json([rule.model_dump() for rule in rules])
    elif markdown:
        typer.echo("\n".join(_page(rules)))
    elif name:
        for rule in rules:
            _explain(rule)
    else:
        grid = table("rule", "level", "fires when")
        grid.columns[0].no_wrap = True
        for rule in rules:
            grid.add_row(rule.id, rule.level, rule.summary)
        terminal().print(grid)


def _named(rules: Sequence[Rule], name: str | None) -> Sequence[Rule]:
    if name is None:
        return rules
    if chosen := [rule for rule in rules if name in (rule.id, *rule.id.split("/"))]:
        return chosen
    names = {known for rule in rules for known in (rule.id, *rule.id.split("/"))}
    raise GuardError(unknown("rule", name, names))


def _explain(rule: Rule) -> None:
    console = terminal()
    console.print(f"{rule.id} ({rule.level}, scores {rule.dimension})", style="bold")
    console.print(f"{rule.summary}\n")
    for heading, lines in _sections(rule).items():
        console.print(f"  {heading}", style="bold")
        console.print(*(f"    {line}" for line in lines), sep="\n", soft_wrap=True)
    console.print()


def _page(rules: Sequence[Rule]) -> Iterator[str]:
    yield _PAGE_HEAD
    for check, its_rules in groupby(rules, key=lambda rule: rule.check):
        yield f"## {check}\n"
        for rule in its_rules:
            yield f"### {rule.id}\n\n{rule.summary} Default: `{rule.level}`.\n\n```yaml"
            for heading, lines in _sections(rule).items():
                yield "\n  ".join([f"{heading}:", *lines])
            yield "```\n"


def _sections(rule: Rule) -> dict[str, list[str]]:
    return {
        "Fires on": list(_example(rule.bad)),
        "Leaves alone": list(_example(rule.good)),
        "Constraint": [rule.en[0], rule.zh[0]],
    }


def _example(arguments: dict[str, Any]) -> Iterator[str]:
    turn = validated(Turn, arguments)
    lines = [("group", turn.group)] if turn.group else []
    for memory in turn.memories or ():
        marks = [memory.id, memory.name, "private" if memory.private else None]
        marks.append("superseded" if memory.superseded_by else None)
        lines.append((" ".join(["memory", *filter(None, marks)]), memory.text))
    lines += [(f"{promise.status} promise", promise.text) for promise in turn.promises or ()]
    lines += [(m.name or m.role, m.content) for m in turn.history or () if m.content]
    for label, words in [*lines, ("reply", turn.reply)]:
        yield f"{label}: " + words.replace("\n", " ⏎ ")
