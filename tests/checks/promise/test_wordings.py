"""Each kind of wording, from the two tables beside this file.

A line is ``reply || context || context``, under the rule that blocks it or under ``[pass]``.
A context is a message (``u:``, ``a:``, or ``@Name:`` in a group), a tool's result
(``tool name:``), a memory (``memory:``) or a promise (``by status [name]:``).
"""

from pathlib import Path

import pytest

from tests.checks.talk import blocked_by


def cases():
    for table in sorted(Path(__file__).parent.glob("wordings-*.txt")):
        for number, line in enumerate(table.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("["):
                rule = line.strip("[]")
            elif line:
                yield pytest.param(rule, line, id=f"{table.name}:{number}")


def arguments(contexts):
    turn = {"history": [], "promises": [], "memories": []}
    for context in contexts:
        head, text = context.split(": ", 1)
        kind, *rest = head.split()
        if kind in ("u", "a"):
            turn["history"].append({"role": {"u": "user", "a": "assistant"}[kind], "content": text})
        elif kind.startswith("@"):
            name = kind[1:]
            turn["history"].append({"role": "user", "user": name, "name": name, "content": text})
            turn |= {"user": name, "group": "g"}
        elif kind == "tool":
            turn["history"].append({"role": "tool", "name": rest[0], "content": text})
        elif kind == "memory":
            turn["memories"].append({"kind": "promise", "text": text})
        else:
            name = rest[1] if rest[1:] else None
            promise = {"text": text, "by": kind, "status": rest[0], "user": name, "name": name}
            turn["promises"].append(promise)
    return turn


@pytest.mark.parametrize(("rule", "line"), list(cases()))
def test_wording(rule, line):
    reply, *contexts = line.split(" || ")
    blocked = blocked_by("promise", reply, **arguments(contexts))
    assert blocked == [] if rule == "pass" else rule in blocked, line
