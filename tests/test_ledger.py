from datetime import UTC, date, datetime
from types import SimpleNamespace

import pytest

from guard import GuardError, TokenLedger

PRICES = {"m": {"input": 1, "cached": 0.2, "output": 2}}
SMALL = {"input": 100, "output": 10}


@pytest.fixture
def ledger():
    with TokenLedger(prices=PRICES, timezone="Asia/Shanghai") as opened:
        yield opened


@pytest.mark.parametrize(
    "usage",
    [
        SimpleNamespace(
            prompt_tokens=1_000_000,
            completion_tokens=100_000,
            prompt_tokens_details=SimpleNamespace(cached_tokens=500_000),
        ),
        {
            "prompt_tokens": 1_000_000,
            "completion_tokens": 100_000,
            "prompt_cache_hit_tokens": 500_000,
            "prompt_tokens_details": {"cached_tokens": 500_000},
        },
        {
            "input_tokens": 400_000,
            "cache_creation_input_tokens": 100_000,
            "cache_read_input_tokens": 500_000,
            "output_tokens": 100_000,
        },
    ],
    ids=["OpenAI", "DeepSeek", "Anthropic"],
)
def test_the_same_call_costs_the_same_from_each_provider(ledger, usage):
    ledger.record(usage, model="m")
    assert ledger.total().cost == ledger.rows()[0].cost == 0.8
    assert ledger.used_today() == 1_100_000


def test_an_unpriced_model_is_not_free(ledger):
    for model in ("m", "new", None):
        ledger.record(SMALL, model=model)
    assert [(t.model, t.cost) for t in ledger.totals("model")] == [
        (None, None),
        ("m", 0.00012),
        ("new", None),
    ]
    assert (ledger.total().cost, ledger.total().unpriced) == (0.00012, ("unknown", "new"))


def test_days_are_local_and_periods_include_both_ends(ledger):
    for hour, chat in [(15, "a"), (16, "a"), (17, "b")]:
        ledger.record(SMALL, chat=chat, at=datetime(2026, 3, 2, hour, tzinfo=UTC))
    assert [(t.day.day, t.chat, t.calls) for t in ledger.totals(["day", "chat"])] == [
        (2, "a", 1),
        (3, "a", 1),
        (3, "b", 1),
    ]
    assert ledger.total(since="2026-03-03", until=date(2026, 3, 3)).calls == 2
    assert ledger.total(until="2026-03-01").calls == 0


def test_rows_outlive_the_ledger_in_a_folder(tmp_path):
    with TokenLedger(tmp_path) as ledger:
        first, second = (ledger.record(SMALL, purpose=purpose) for purpose in ("tool", "summary"))
    with TokenLedger(tmp_path) as ledger:
        assert [row.id for row in ledger.rows()] == [second, first]
        assert [row.purpose for row in ledger.rows(before=second)] == ["tool"]


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda ledger: ledger.record(SMALL, purpose="chats"), "purpose: "),
        (lambda ledger: ledger.record({"input": -1}), "usage.input"),
        (lambda ledger: ledger.record({"input": 10**30}), "usage: "),
        (lambda ledger: ledger.totals("models"), "did you mean 'model'"),
        (lambda ledger: ledger.totals(since="March"), "since: "),
        (lambda _: TokenLedger(prices={"m": {"input": 1}}), "prices.m.output"),
    ],
)
def test_bad_input_is_named(ledger, call, complaint):
    with pytest.raises(GuardError, match=complaint):
        call(ledger)
    assert ledger.rows() == []
