import json
from pathlib import Path

import pytest

from guard.evaluation.tally import Rate

CASES = [
    {"id": "hit", "expect": "block", "reply": "Hi {{user}}"},
    {"id": "miss", "expect": "block", "reply": "Hi there"},
    {"id": "alarm", "expect": "pass", "reply": "Hi <think>"},
    {"id": "quiet", "expect": "pass", "reply": "Hi you"},
]


@pytest.fixture
def cases(guard):
    lines = [json.dumps({"lang": "en", "check": "scaffolding", **case}) for case in CASES]
    Path("cases.jsonl").write_text("\n".join(lines), encoding="utf-16")
    return "cases.jsonl"


def test_the_table_and_the_misses(guard, cases):
    out = guard("eval", cases, "--misses").out
    assert "miss: expected block, got pass" in out
    assert "alarm: expected pass, got scaffolding/markup" in out
    assert "scaffolding en 1/2 50.0% 9-91% 1/2 50.0% 9-91%" in " ".join(out.split())


def test_a_run_compares_with_a_saved_one(guard, cases):
    guard("eval", cases, "--save", "before.json")
    Path("guard.toml").write_text('rules.scaffolding = "off"')
    run = json.loads(guard("eval", cases, "--baseline", "before.json", "--json").out)
    assert (run["fixed"], run["broken"]) == (["alarm"], ["hit"])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"reply": "x", "check": "promise", "expect": "maybe"}', "bad.jsonl:2: expect"),
        ('{"reply": "x", "check": "promse", "expect": "pass"}', "did you mean 'promise'"),
        ("{oops", "bad.jsonl:2"),
        ("", "no case"),
    ],
)
def test_a_bad_case_is_named(guard, line, complaint):
    Path("bad.jsonl").write_text(f"\n{line}\n")
    ran = guard("eval", "bad.jsonl")
    assert ran.code == 2
    assert complaint in ran.err


def test_the_interval_is_wilsons():
    assert Rate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
