import pytest

from guard import Draft
from tests.chat.doubles import Script, talk


def out_of_order(*arguments, **options):
    raise OSError("the disk is gone")


BREAKAGES = {
    "recall": lambda bot, patch: patch.setattr(bot.store, "recall", out_of_order),
    "verifier": lambda bot, patch: patch.setattr(bot.verifier, "verify_turn", out_of_order),
    "verdicts": lambda bot, patch: patch.setattr(bot.activity.verdicts, "add", out_of_order),
    "database": lambda bot, patch: bot.activity.close(),
    "full disk": lambda bot, patch: bot.activity.db.rows("PRAGMA max_page_count = 1"),
}


@pytest.mark.parametrize("breakage", BREAKAGES)
@pytest.mark.parametrize(("on_error", "action"), [("pass", "passed"), ("block", "fallback")])
def test_a_fault_in_the_guard_is_logged(make, monkeypatch, caplog, breakage, on_error, action):
    bot = make(on_error=on_error)
    BREAKAGES[breakage](bot, monkeypatch)
    outcome = bot.private_chat("u1").receive("hi " * 5000).reply(Script("Hello."))
    assert (outcome.action, outcome.attempts) == (action, 1)
    assert outcome.verdict.errors
    assert "failed" in caplog.text


def test_the_checks_still_run_when_the_folder_fails(make, monkeypatch, picky):
    bot = make()
    bot.activity.close()
    monkeypatch.setattr(bot.store, "recall", out_of_order)
    assert talk(bot.private_chat("u1"), "hi", "BAD").action == "fallback"
    assert picky.turns[-1].memories is None  # Unknown, so no true claim blocks as unsupported.


@pytest.mark.parametrize(("on_error", "action"), [("pass", "passed"), ("block", "fallback")])
def test_a_draft_too_long_to_check_is_a_fault(either, on_error, action):
    outcome = talk(either(on_error=on_error).private_chat("u1"), "hi", "x" * 100_001)
    assert outcome.action == action
    assert "limit is 100,000" in outcome.verdict.errors[0]


def test_unreadable_usage_does_not_cost_the_reply(either):
    outcome = talk(either().private_chat("u1"), "hi", Draft("Hello.", usage={}))
    assert outcome.text == "Hello."
    assert "no count of input or output tokens" in outcome.verdict.errors[0]
