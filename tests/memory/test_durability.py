import errno
import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from guard import GuardError, Store
from tests.memory.support import contents, delete_cards, files_holding, texts

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")
THREE = ["likes tea", "has a cat", "plays chess"]


def start_writer(*arguments):
    command = [sys.executable, Path(__file__).with_name("writer.py"), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def held_ids(folder):
    """What the folder holds, which must be the same by its cards and by its journal."""
    with Store(folder) as store:
        assert store.health().problems == ()
        return {memory.id for memory in store.memories()}


@pytest.fixture
def journal(store, folder):
    """The journal of a closed store with three memories."""
    for text in THREE:
        store.add(text, user="u1")
    store.close()
    return folder / "journal.jsonl"


def test_killed_writers_lose_nothing_that_returned(folder):
    writers = [start_writer(folder, f"u{number}", 10**6) for number in range(3)]
    confirmed = {writer.stdout.readline().strip() for writer in writers}
    for writer in writers:
        time.sleep(0.05)
        writer.kill()
        confirmed.update(writer.communicate()[0].split())
    assert len(confirmed) > 3
    assert confirmed <= held_ids(folder)


def test_four_processes_write_while_another_forgets(store, folder):
    writers = [start_writer(folder, f"u{number}", 60) for number in range(4)]
    while any(writer.poll() is None for writer in writers):
        store.add("keeps a quokka", user="leaver")
        assert store.forget(user="leaver") == 1
        time.sleep(0.02)
    confirmed = {line for writer in writers for line in writer.communicate()[0].split()}
    assert len(confirmed) == 240
    assert held_ids(folder) == confirmed
    assert files_holding(folder, "quokka") == []


def test_threads_share_a_store_and_a_repeat_still_merges(store):
    def work(number):
        store.recall("tea", user=f"u{number % 5}")
        return store.add("likes tea", user=f"u{number % 5}").id

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(work, range(80)))) == 5


@posix_only
@pytest.mark.parametrize("filled_by", ["cards", "journal"])
def test_a_full_disk_refuses_the_write_and_keeps_the_rest(store, folder, filled_by):
    if filled_by == "journal":  # Make it the largest file, so that it meets the limit first.
        note = store.add("." * 19_000)
        for number in range(40):
            store.update(note.id, weight=1 + number % 2)
        store.remove(note.id)
    store.close()
    room = 1_000 if filled_by == "journal" else 400_000
    writer = start_writer(folder, "u1", 10**4, (folder / "journal.jsonl").stat().st_size + room)
    confirmed, complaint = writer.communicate()
    assert complaint.startswith("refused: ")
    assert ("too large" in complaint) == (filled_by == "journal")
    assert held_ids(folder) == set(confirmed.split()) != set()


def test_a_write_that_cannot_be_synced_is_taken_back(store, folder, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(GuardError, match="No space left"):
        patch.setattr(os, "fsync", no_space)
        store.add("likes tea")
    kept = store.add("has a cat")
    assert held_ids(folder) == {kept.id}


@pytest.mark.parametrize(("lost_bytes", "kept"), [(1, 3), (2, 2), (40, 2)])
def test_a_torn_last_line_is_completed_or_cut_off(journal, folder, lost_bytes, kept):
    journal.write_bytes(journal.read_bytes()[:-lost_bytes])
    with Store(folder) as store:
        store.add("swims", user="u1")
        assert texts(store.memories()) == [*THREE[:kept], "swims"]
        assert store.health().ok


@pytest.mark.parametrize("damage", [b"has a rat", b"\0\xff\0\xff\0\xff\0\xff\0"])
def test_a_damaged_line_is_reported_and_the_rest_kept(journal, folder, damage):
    journal.write_bytes(journal.read_bytes().replace(b"has a cat", damage))
    with Store(folder) as store:
        health = store.health()
        assert (health.ok, health.damaged_lines, len(health.problems)) == (False, (3,), 2)
        assert store.rebuild().problems == ("line 3 of the journal is damaged",)
        assert texts(store.memories()) == ["likes tea", "plays chess"]


def test_only_a_newline_byte_ends_a_line(store):
    memory = store.add("a\nb\rc\u2028d\x85e\x0bf\0g")
    assert store.rebuild().ok
    assert store.memories() == [memory]


def test_a_journal_with_windows_line_ends_reads_the_same(journal, folder):
    journal.write_bytes(b"\xef\xbb\xbf" + journal.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert len(held_ids(folder)) == 3


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[:8192],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data[:60] + b"\0\0\0\x63" + data[64:],
    ],
    ids=["emptied", "overwritten", "cut short", "pages spoiled", "another version"],
)
def test_damaged_cards_are_rebuilt(journal, folder, spoil):
    cards = folder / "cards.sqlite"
    cards.write_bytes(spoil(cards.read_bytes()))
    with Store(folder) as store:
        assert texts(store.memories()) == THREE


@posix_only
def test_cards_deleted_under_two_open_stores_are_rebuilt(store, folder):
    with Store(folder) as other:
        store.add("likes tea", user="u1")
        delete_cards(folder)
        other.add("has a cat", user="u1")
        store.add("plays chess", user="u1")
        assert set(texts(other.memories())) == set(THREE)
    assert len(held_ids(folder)) == 3


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE cards SET record = replace(record, 'cat', 'rat')", "different memories"),
        ("INSERT INTO clocks VALUES ('*', 1, '2026-01-01')", "different active days"),
        ("DELETE FROM postings WHERE term = 'cat'", "search index"),
    ],
)
def test_the_health_check_sees_cards_that_differ(journal, folder, tampering, problem):
    with closing(sqlite3.connect(folder / "cards.sqlite")) as db, db:
        db.execute(tampering)
    with Store(folder) as store:
        assert problem in store.health().problems[0]
        assert store.rebuild().ok


@pytest.mark.parametrize("readonly", [False, True])
def test_a_newer_format_is_refused_untouched(journal, folder, readonly):
    journal.write_bytes(journal.read_bytes().replace(b'"version": 1', b'"version": 2') + b"{")
    delete_cards(folder)
    before = contents(folder)
    with pytest.raises(GuardError, match="has format 2"):
        Store(folder, readonly=readonly)
    assert contents(folder) == before


def test_a_missing_journal_does_not_cost_the_cards_too(journal, folder):
    journal.unlink()
    with pytest.raises(GuardError, match="is missing"):
        Store(folder)
    assert "cards.sqlite" in files_holding(folder, "likes tea")
