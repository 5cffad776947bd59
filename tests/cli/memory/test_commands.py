import json
import os
from pathlib import Path

import pytest

from tests.memory.support import FIXTURES, files_holding


@pytest.fixture
def memory(guard):
    return lambda *arguments: guard("memory", *arguments, "--dir", "data")


@pytest.fixture
def parsed(memory):
    return lambda *arguments: json.loads(memory(*arguments, "--json").out)


def test_add_says_what_became_of_it(memory):
    assert memory("add", "她住在杭州", "--user", "u1").out.startswith("Added m")
    assert memory("add", "她住在杭州。", "--user", "u1").out.startswith("Already known as m")
    assert "It supersedes" in memory("add", "她搬到上海了", "--user", "u1").out
    assert "杭州" not in memory("list").out
    assert "superseded" in memory("list", "--state", "all").out


def test_recall_shows_ranks_and_what_was_withheld(memory, parsed):
    memory("add", "likes tea", "--user", "u1", "--place", "cafe")
    assert parsed("recall", "tea", "--user", "u1")["trace"]["ranks"][0]["keyword"] == 1
    assert parsed("recall", "--user", "u1", "--place", "home")["items"] == []
    assert "Withheld from this chat: 1" in memory("recall", "--user", "u1", "--group", "g").out


def test_remove_needs_force_for_a_core_memory(memory, parsed):
    added = parsed("add", "叫她满满", "--kind", "address", "--user", "u1")
    assert memory("remove", added["id"]).code == 2
    assert parsed("remove", added["id"], "--force")["id"] == added["id"]


def test_forget(memory, parsed):
    memory("add", "has a quokka", "--user", "u1")
    assert parsed("forget", "--user", "u1") == {"user": "u1", "memories": 1}
    assert files_holding(Path("data"), "quokka") == []


def test_promises_are_listed_and_closed(memory, parsed):
    late = parsed("add", "send the recipe", "--kind", "promise", "--due", "2020-01-01")
    memory("add", "go hiking", "--kind", "promise", "--by", "both")
    assert [promise["id"] for promise in parsed("promises", "--due")] == [late["id"]]
    assert "done" in memory("promises", "--done", late["id"]).out
    assert (len(parsed("promises")), len(parsed("promises", "--all"))) == (1, 2)


def test_import_previews_then_applies_and_export_reads_back(memory, parsed):
    assert "8 added" in memory("import", FIXTURES / "jasmine").out
    assert not Path("data").exists()
    assert parsed("import", FIXTURES / "jasmine", "--apply")["applied"]
    assert parsed("export", "-o", "all.json")["memories"] == len(parsed("export")["memories"]) == 8
    backup = parsed("import", "all.json", "--apply", "--replace")["backup"]
    assert parsed("backups") == [backup]
    assert parsed("stats")["total"] == 6


def test_archive_previews_applies_and_restores(memory, parsed):
    memory("import", FIXTURES / "jasmine", "--apply")
    assert parsed("archive", "--restore", "jmh0x8k2p8q7z")[0]["state"] == "live"
    faded = {"id": "j1", "kind": "event", "text": "it rained", "lastActiveDay": 0}
    Path("old.json").write_text(json.dumps({"meta": {"activeDays": 200}, "entries": [faded]}))
    memory("import", "old.json", "--apply")
    assert "A preview" in memory("archive").out
    assert [m["state"] for m in parsed("archive", "--apply")] == ["archived"]


def test_health_and_rebuild_exit_1_on_damage(memory, parsed):
    memory("add", "likes tea")
    assert (memory("health").code, memory("rebuild").code) == (0, 0)
    journal = Path("data/journal.jsonl")
    journal.write_bytes(journal.read_bytes().replace(b"tea", b"pie"))
    assert (memory("health").code, parsed("rebuild")["damaged_lines"]) == (1, [2])


def test_relations_and_lessons(memory, parsed):
    for person in ("Ann", "Bo"):
        memory("relate", person, "works_at", "Acme", "--user", "u1")
    assert "colleague_of" in memory("relations", "Ann", "--infer").out
    assert parsed("graph", "--lang", "zh")["relations"] == 2
    assert "关系图" in Path("graph.html").read_text(encoding="utf-8")
    memory("lesson", "Deployed on Friday", "--outcome", "negative", "--user", "u1")
    assert "it went badly" in memory("lessons", "deploying", "--user", "u1").out


def test_a_mistyped_folder_is_an_error_and_is_not_made(memory):
    ran = memory("list")
    assert (ran.code, "no guard folder" in ran.err, Path("data").exists()) == (2, True, False)


def test_stored_text_reaches_the_terminal_as_text(memory):
    shown = memory("add", "\x1b[2J[red]tea", "--name", "\x9bSam").out + memory("list").out
    assert not set(shown) & set("\x1b\x9b")
    assert shown.count("[red]tea") == 2


@pytest.mark.parametrize("command", [("export", "-o"), ("graph", "-o"), ("analyze", "--report")])
def test_no_output_replaces_the_journal(memory, command):
    memory("add", "likes tea", "--user", "u1")
    assert "belongs to a guard folder" in memory(*command, "data/journal.jsonl").err
    assert "likes tea" in memory("list").out


def test_a_report_with_nowhere_to_go_stops_the_run_before_it_deletes(guard):
    Path("notes").mkdir()
    Path("notes/old.md").write_text("Nothing much. " * 100)
    run = ("memory", "compress", "delete", "--notes", "notes", "--older-than", 0, "--apply")
    assert guard(*run, "--report", "missing/report.md").code == 2
    assert Path("notes/old.md").exists()
    assert guard(*run).code == 0
    assert not Path("notes/old.md").exists()


def test_a_mistyped_import_makes_no_folder(memory):
    assert "missing.json" in memory("import", "missing.json", "--apply").err
    assert not Path("data").exists()


def test_a_file_in_the_folders_place_is_named(memory):
    Path("data").touch()
    assert "is a file, not a folder" in memory("add", "likes tea").err


def test_a_folder_that_cannot_be_written_is_still_read(memory, monkeypatch):
    memory("add", "likes tea", "--user", "u1")
    # Real permissions do not bind an administrator.
    monkeypatch.setattr(os, "access", lambda path, mode, **_: mode != os.W_OK)
    assert "likes tea" in memory("list").out
    assert "read-only" in memory("add", "likes jam", "--user", "u1").err
