import csv
import json
from pathlib import Path

import pytest

from guard import Verifier
from tests.audit.logs import ADVICE, TRANSCRIPTS, blocks, echo, talk, write

CLAIM = talk("今天好冷", "你上次说住在上海")


def test_each_check_fires_once_in_the_demo(audit):
    report = audit(TRANSCRIPTS / "demo.jsonl")
    assert set(blocks(report, "check", "conversation")) >= {
        ("provenance", "xiaoman-evening"),
        ("promise", "dana-dentist"),
        ("boundary", "acheng-friends"),
        ("repetition", "theo-sourdough"),
        ("sycophancy", "noor-savings"),
        ("brush_off", "xiaohe-layoff"),
        ("scaffolding", "kit-trip"),
    }
    assert report["blocked"] == len({rule.check for rule in Verifier().rules})


def test_findings_and_the_summary_are_printed(guard):
    ran = guard("audit", write("log", talk("Hi", "Hello!"), echo()))
    assert ran.code == 0
    assert "block[repetition/echo]" in ran.out
    assert "--> log:2" in ran.out
    assert "1 of 3 replies blocked (33.33%), in 2 conversations." in ran.out


@pytest.mark.parametrize(
    ("options", "code"),
    [("--fail", 1), ("--max-rate 49%", 1), ("--max-rate 0.5", 0), ("--max-rate 5", 2)],
)
def test_exit_codes(guard, options, code):
    assert guard("audit", write("log", echo()), *options.split()).code == code


def test_a_claim_blocks_only_where_the_sources_are_known(audit):
    unknown = audit(write("log", CLAIM))
    assert (unknown["unchecked"], unknown["blocked"]) == (1, 0)
    assert blocks(audit("log", "--strict"), "rule") == [("unsupported",)]
    write("log", [CLAIM[0], CLAIM[1] | {"memories": ["她住在上海"]}])
    assert audit("log", "--strict")["findings"] == []


def test_broken_records_are_reported_counted_and_skipped(guard):
    bad = ['{"messages": [', "7", [{"role": "pilot"}], talk("Hi", "x" * 100_001)]
    ran = guard("audit", write("log", echo(), *bad, echo()), "--json")
    report = json.loads(ran.out)
    assert (report["broken"], report["blocked"]) == (4, 2)
    assert [each["line"] for each in report["broken_records"]] == [2, 3, 4, 5]
    assert "log:4: messages[0].role" in ran.err


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", "", "empty"),
        ("Just some prose.", "", "--format"),
        (json.dumps({"messages": talk("Anyone?")}), "", "no bot reply"),
        (json.dumps(echo()), "--format opnai", "did you mean 'openai'"),
        (json.dumps(echo()), "--format csv", "no header row"),
        (json.dumps(echo()), "--since 2026-03-01", "2 undated"),
        (json.dumps(echo()), "--since whenever", "--since"),
        (json.dumps(echo()), "--chat nobody", "nobody"),
        (json.dumps(echo()), "--csv log", "only read"),
        (json.dumps(echo()), "--baseline log", "--json or --jsonl"),
        (json.dumps(echo()), "--memory .", "no guard folder"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_audited_is_an_error_that_names_the_cause(guard, text, options, cause):
    ran = guard("audit", write("log", text), *options.split())
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
    assert Path("log").read_text(encoding="utf-8") == text + "\n"


def test_folders_and_standard_input(audit):
    Path("export/march").mkdir(parents=True)
    write("export/march/log", echo())
    Path("export/photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0" + bytes(range(256)))
    report = audit("export", "-", stdin={"messages": echo()})
    assert blocks(report, "file") == [(str(Path("export/march/log")),), ("<stdin>",)]
    assert report["passed_over"] == [str(Path("export/photo.png"))]


def test_one_bad_file_fails_the_run_but_not_the_others(guard):
    ran = guard("audit", write("silent", talk("Anyone?")), write("log", echo()), "--json")
    assert (ran.code, json.loads(ran.out)["blocked"]) == (2, 1)


def test_narrowing_keeps_the_history(audit):
    days = [{"id": day, "messages": echo(at=f"2026-03-{day} 23:00")} for day in (13, 14, 15)]
    write("log", *days)
    one_day = audit("log", "--since", "2026-03-14", "--until", "2026-03-14")
    assert blocks(one_day, "conversation") == [("14",)]
    assert one_day["left_out"] == {"ignored": 0, "outside_period": 2, "undated": 3}
    assert blocks(audit("log", "--chat", "15"), "conversation") == [("15",)]


@pytest.mark.parametrize("given", ["[help]", "/^.HELP/"])
def test_fixed_outputs_can_be_ignored(audit, given):
    write("log", echo("[HELP] Send /weather for the forecast, or /stop to leave."), echo())
    report = audit("log", "--ignore", given)
    assert (report["left_out"]["ignored"], blocks(report, "line")) == (2, [(2,)])


def test_a_baseline_shows_what_changed_wherever_the_lines_have_moved(guard, audit):
    earlier = audit(write("log", echo(), echo("<think>gone</think>")[:2]), "--jsonl", "old.jsonl")
    write("log", echo("<think>new</think>")[:2], talk("Hi", "Hello!"), echo())
    for baseline in (write("old.json", earlier), "old.jsonl"):
        changes = audit("log", "--baseline", baseline)["baseline"]
        assert {row["line"] for row in changes["first_new"]} == {1}
        assert {row["line"] for row in changes["first_gone"]} == {2}
    assert "before" in guard("audit", "log", "--baseline", "old.json").out


def test_transcript_text_stays_text(guard):
    reply = f"=1+1;@SUM(A1) \x1b[2J\x9b[red] \ud800 {ADVICE}"
    write("log", {"id": "\x1b]0;title\x07", "user": "+1", "messages": echo(reply)}, echo())
    for options in (["--csv", "out.csv", "--jsonl", "out.jsonl"], ["--json"]):
        assert set(guard("audit", "log", *options).out).isdisjoint("\x1b\x9b\x07")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as table:
        row = next(csv.DictReader(table))
    assert row["reply"].startswith("'=1+1;'@SUM(A1)")
    assert row["user"] == "'+1"
    assert json.loads(Path("out.jsonl").read_bytes().splitlines()[0])["reply"] == reply
