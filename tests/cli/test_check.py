import json
from pathlib import Path

import pytest


def test_the_span_is_marked_under_double_width_text(guard):
    ran = guard("check", "早安，{{user}}！")
    assert ran.code == 1
    assert ran.out.splitlines()[1:3] == ["  | 早安，{{user}}！", "  |       ^^^^^^^^"]
    assert "constraint: 只写给对方看的话" in ran.out


def test_a_contradicted_memory_is_shown_as_evidence(guard):
    ran = guard("check", "你上次说住在上海", "--memory", "她住在杭州")
    assert ran.code == 1
    assert "block[provenance/contradicted]" in ran.out
    assert "memory: 她住在杭州" in ran.out


def test_a_clean_reply_passes(guard):
    ran = guard("check", "Soup, then.", "--user-said", "Soup or salad?", "--promise", "call at 9")
    assert (ran.code, ran.out) == (0, "Passed.\n")


def test_sources_are_unknown_unless_given_or_strict(guard):
    assert guard("check", "You told me you live in York.").code == 0
    assert guard("check", "You told me you live in York.", "--strict").code == 1


def test_a_turn_or_a_labelled_case_can_be_piped_in(guard):
    ran = guard("check", "--json", stdin={"id": "c", "expect": "block", "reply": "\ud800 <think>"})
    verdict = json.loads(ran.out)
    assert (ran.code, verdict["ok"], verdict["findings"][0]["span"]) == (1, False, [2, 9])


def test_no_escape_code_reaches_the_terminal(guard):
    ran = guard("check", "\x1b[2J[red]" + "so " * 200 + "<think>\x9b")
    assert not set(ran.out) & set("\x1b\x9b")
    assert "<think>" in ran.out


def test_it_reads_the_guard_toml_here(guard):
    Path("guard.toml").write_text('rules.scaffolding = "note"')
    assert guard("check", "Hello {{user}}").code == 0


@pytest.mark.parametrize(
    ("stdin", "complaint"),
    [
        (b"", "give a reply"),
        (b"{oops", "not JSON"),
        ([1], "one JSON object"),
        ({"reply": 5}, "reply: Input should be a valid string"),
        ({"reply": "x", "memorys": []}, "did you mean 'memories'"),
    ],
)
def test_bad_input_exits_2(guard, stdin, complaint):
    ran = guard("check", stdin=stdin)
    assert ran.code == 2
    assert complaint in ran.err
