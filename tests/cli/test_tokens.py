import json
from datetime import UTC, datetime

import pytest

from guard import TokenLedger


@pytest.fixture
def folder(tmp_path):
    settings = "[tokens]\ndaily_budget = 5000\nprices.m = {input = 1, cached = 0.2, output = 2}"
    (tmp_path / "guard.toml").write_text(settings)
    with TokenLedger(tmp_path) as ledger:
        usage = {"input": 1_000_000, "cached": 500_000, "output": 100_000}
        ledger.record(usage, model="m", at=datetime(2020, 3, 2, tzinfo=UTC))
        ledger.record({"input": 30, "output": 4}, model="\x1b[31m[b]new", purpose="verify")
    return tmp_path


def test_the_table_shows_an_unpriced_model_as_unpriced(guard, folder):
    ran = guard("tokens", "--dir", folder, "--by", "model")
    rows = [line.split() for line in ran.out.splitlines()]
    assert ["m", "1", "1,000,000", "500,000", "100,000", "0.8000"] in rows
    assert ["\ufffd[31m[b]new", "1", "30", "0", "4", "unpriced"] in rows
    assert "0.8000 + unpriced" in ran.out
    assert "Today: 34 of a budget of 5,000" in ran.out


def test_json(guard, folder):
    ran = guard("tokens", "--dir", folder, "--json", "--by", "purpose,day", "--until", "2020-12-31")
    report = json.loads(ran.out)
    [row] = report["rows"]
    assert (row["purpose"], row["day"], report["total"]["cost"]) == ("chat", "2020-03-02", 0.8)


def test_a_folder_without_rows_is_left_as_it_is(guard, tmp_path):
    assert "No tokens" in guard("tokens", "--dir", tmp_path).out
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["--dir", "nowhere"], "no such folder"), (["--dir", ".", "--by", "dya"], "mean 'day'")],
)
def test_bad_input(guard, arguments, complaint):
    ran = guard("tokens", *arguments)
    assert ran.code == 2
    assert complaint in ran.err
