import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from guard import GuardError, Store
from tests.memory.support import FIXTURES, chat_daily, contents, texts

TEACHES = "jmh0x2k2p2q7z"


def test_an_export_comes_back_the_same(store, clock, tmp_path):
    store.add("她住在杭州", user="u1", group="g", context={"place": "家"})
    store.add("她搬到上海了", user="u1", shared=True)
    store.promises.add("call", user="u2", due=clock.now)
    store.relations.add("Ann", "knows", "Bo", evidence="school", user="u1")
    store.archive.put(store.lessons.add("waited", insight="patience").id)
    chat_daily(store, clock, 30, user="u1")
    with Store(tmp_path / "other", clock=clock) as other:
        other.import_(json.loads(json.dumps(store.export())), apply=True)
        by_id = [{m["id"]: m for m in one.export()["memories"]} for one in (store, other)]
    assert by_id[0] == by_id[1]
    assert [m["text"] for m in store.export(user="u2")["memories"]] == ["call"]


def test_a_preview_reports_what_applying_does_and_changes_nothing(store, folder):
    store.add("她在苏州教小学美术", user="100001")
    journal = (folder / "journal.jsonl").read_bytes()
    preview = store.import_(FIXTURES / "jasmine")
    assert (store.count(), (folder / "journal.jsonl").read_bytes()) == (1, journal)
    applied = store.import_(FIXTURES / "jasmine", apply=True)
    assert (applied.added, applied.merged) == (preview.added, preview.merged) == (7, 1)


@pytest.mark.parametrize("source", ["jasmine", "jasmine-bundle.json"])
def test_jasmine_arrives_whole_with_its_idle_days(store, clock, source):
    chat_daily(store, clock, 3, user="100001")
    report = store.import_(FIXTURES / source, apply=True)
    teaches = store.get(TEACHES)
    assert (teaches.idle_days, teaches.effective_weight, teaches.private) == (28, 5, True)
    assert teaches.at == datetime(2026, 1, 20, 22, 40, tzinfo=UTC)
    assert store.statistics().states == {"live": 6, "superseded": 1, "archived": 1, "closed": 0}
    assert texts(store.memories(kind="meme", group="200001")) == ["群里把加班叫作“渡劫”"]
    assert texts(store.promises.list(user="100002")) == ["周六提醒他给外婆打电话"]
    assert "阿澈 but has no user ID" in report.warnings[0]
    assert store.import_(FIXTURES / source, apply=True).added == 0


@pytest.mark.parametrize("shared", [False, True])
def test_an_import_is_private_unless_shared(store, shared):
    store.import_(FIXTURES / "jasmine", apply=True, shared=shared)
    recalled = texts(store.recall("美术 表弟", user="100001", group="g").items)
    assert ("她在苏州教小学美术" in recalled, "他是小满的表弟" in recalled) == (shared, shared)


def test_a_missing_day_count_is_reported(store):
    entries = [{"id": f"j{day}", "text": f"day {day}", "lastActiveDay": day} for day in (2, 30)]
    assert "activeDays is missing" in store.import_({"entries": entries}, apply=True).warnings[0]
    assert store.get("j2").idle_days == 28


def test_a_replace_keeps_a_backup(store):
    old = store.add("likes tea", user="u1")
    assert store.import_(FIXTURES / "jasmine", replace=True).removed == 1
    assert store.backups.list() == []
    report = store.import_(FIXTURES / "jasmine", apply=True, replace=True)
    assert store.get(old.id) is None
    store.backups.restore(report.backup)
    assert store.memories() == [old]


def test_an_id_that_is_taken_never_overwrites(store):
    for user in ("a", "b", "b"):
        entry = {"id": "j1", "qq": user, "text": f"{user} was here"}
        store.import_({"entries": [entry]}, apply=True)
    assert texts(store.memories()) == ["a was here", "b was here"]


@pytest.mark.parametrize("source", ["memorycoreclaw-export.json", "memorycoreclaw.db"])
def test_memorycoreclaw_arrives_whole(store, source):
    before = contents(FIXTURES)
    with pytest.raises(GuardError, match="whom its memories are about"):
        store.import_(FIXTURES / source)
    assert store.import_(FIXTURES / source, user="u1", apply=True).added == 8
    [soy] = store.memories(kind="preference")
    assert (soy.weight, soy.tags, soy.private) == (8, ("饮食", "早餐", "preference"), True)
    assert soy.at == datetime(2026, 12, 25, 11, 46, 8, tzinfo=UTC)
    assert store.lessons.list()[0].lesson.outcome == "negative"
    assert [edge.evidence for edge in store.relations.list("Tomas")] == ["大学同学", ""]
    bound = store.recall("", user="u1", context={"place": "早餐店", "people": ["林晚"]})
    assert bound.ids == ([soy.id] if source.endswith(".db") else [])
    assert store.import_(FIXTURES / "memorycoreclaw.db", user="u1", apply=True).added == 0
    assert contents(FIXTURES) == before


def test_memorycoreclaws_later_columns_and_loose_values(folder, tmp_path):
    path = shutil.copy(FIXTURES / "memorycoreclaw.db", tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.executescript("""
            ALTER TABLE facts ADD status; ALTER TABLE facts ADD superseded_by;
            ALTER TABLE facts ADD source;
            UPDATE facts SET status = 'superseded', superseded_by = 2 WHERE id = 1;
            UPDATE facts SET tags = 'a, b', importance = 7, source = 'llm', category = NULL,
                created_at = '2026-01-01T08:00:00' WHERE id = 2;
            UPDATE facts SET content = ' ' WHERE id = 4;""")
    with Store(folder, {"timezone": "Asia/Shanghai"}) as store:
        report = store.import_(path, shared=True, apply=True)
        [old] = store.memories(state="superseded")
        new = store.get(old.superseded_by)
    assert (new.tags, new.weight, new.source) == (("a", "b"), 10, "assistant")
    assert new.at == datetime(2026, 1, 1, tzinfo=UTC)
    assert report.warnings == ("fact 4 is blank, and is left out",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_saved_in_another_encoding_reads_the_same(store, tmp_path, encoding):
    path = tmp_path / "bundle.json"
    path.write_bytes((FIXTURES / "jasmine-bundle.json").read_text("utf-8").encode(encoding))
    store.import_(path, apply=True)
    assert store.get(TEACHES).text == "她在苏州教小学美术"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ("[]", "one JSON object"),
        ("{}", "not an export"),
        ('{"format": "reply-guard/export", "version": 2}', "upgrade"),
        ('{"entries": [{"id": "a", "text": "x"}, {"id": "b", "weight": "?"}]}', r"\[1\].weight"),
        ('{"entries": [{"id": "a", "text": "x"}, {"id": "a", "text": "y"}]}', "2 times"),
    ],
)
def test_a_bad_file_is_refused_whole(store, tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(GuardError, match=cause):
        store.import_(tmp_path / "bad.json", apply=True)
    assert store.tail() == []
