import pytest

from guard import GuardError, Store
from guard.memory import erasure
from tests.memory.support import FIXTURES, delete_cards, files_holding, texts

USER = "wx:zanzibar"
TRACES = ("zanzibar", "quokka", "霍格沃茨", "Philomena")


@pytest.fixture
def history(folder, clock):
    """A person with a trace in every place that can hold one."""
    with Store(folder, clock=clock, embedder=lambda batch: [[1.0]] * len(batch)) as store:
        who = {"user": USER, "name": "Philomena"}
        store.mark_active(user=USER, group="g")
        store.mark_hits([store.add("has a quokka", group="g", **who).id])
        store.remove(store.add("她住在霍格沃茨", **who).id)
        store.archive.put(store.add("fed the quokka", kind="event", **who).id)
        store.update(store.add("met a quokka", name="Philomena").id, user=USER)
        store.add("this week: a quokka", group="g", drawn_from=[USER, "u2"])
        store.promises.add("draw the quokka", **who)
        store.relations.add("Philomena", "likes", "quokka", **who)
        store.working(user=USER, group="g").put("pet", "quokka")
        store.mark_hits([store.add("likes tea", user="u2", group="g").id])
        store.embed()
        store.backups.create()
        yield store


def assert_erased(store, folder):
    assert {trace: files_holding(folder, trace) for trace in TRACES} == {t: [] for t in TRACES}
    assert [(m.text, m.hits) for m in store.memories(state=None)] == [("likes tea", 1)]
    assert store.health().ok


def test_forget_leaves_no_byte_in_any_file(history, folder):
    assert {"journal.jsonl", "activity.sqlite-wal"} < set(files_holding(folder, "quokka"))
    with Store(folder) as bystander:
        assert bystander.count(user=USER) == 4
        assert history.forget(user=USER) == 5
        assert_erased(bystander, folder)


def test_no_backup_or_earlier_time_brings_them_back(history, folder, clock):
    with Store(folder, as_of=clock.now) as earlier:
        assert earlier.count(user=USER) == 4
        history.forget(user=USER)
        assert texts(earlier.memories()) == ["likes tea"]
    history.backups.restore(history.backups.list()[0])
    assert_erased(history, folder)


@pytest.mark.parametrize("step", ["Forgotten.erase_from", "_drop_free_pages", "forget_analyses"])
def test_the_next_opening_finishes_an_erasure_that_was_cut_short(
    history, folder, monkeypatch, step
):
    def crash(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"{erasure.__name__}.{step}", crash)
        history.forget(user=USER)
    with Store(folder, readonly=True) as reader:
        assert texts(reader.memories()) == ["likes tea"]
    with Store(folder) as store:
        assert_erased(store, folder)


def test_a_damaged_line_may_be_theirs_and_goes_too(history, folder):
    history.close()
    journal = folder / "journal.jsonl"
    journal.write_bytes(journal.read_bytes().replace(b"draw the", b"dr\xffw the"))
    delete_cards(folder)
    with Store(folder) as store:
        store.forget(user=USER)
        assert_erased(store, folder)


def test_what_others_said_of_them_remains(store):
    store.import_(FIXTURES / "jasmine", apply=True)
    store.forget(user="100001")
    assert texts(store.memories(search="小满")) == ["他是小满的表弟"]


def test_a_backup_is_restored_byte_for_byte_and_the_present_is_kept(store, folder):
    store.add("likes tea", user="u1")
    journal, name = (folder / "journal.jsonl").read_bytes(), store.backups.create("nightly")
    store.add("has a cat", user="u1")
    store.backups.restore(name)
    assert (folder / "journal.jsonl").read_bytes() == journal
    assert texts(store.memories()) == ["likes tea"]
    store.backups.restore(store.backups.list()[-1])
    assert texts(store.memories()) == ["likes tea", "has a cat"]
    with pytest.raises(GuardError, match="unknown backup"):
        store.backups.restore("../journal")


def test_restoring_some_memories_leaves_later_ones(store):
    tea = store.add("likes tea", user="u1")
    name = store.backups.create()
    store.update(tea.id, "tea")
    cat, dog = store.add("has a cat", user="u1"), store.add("has a dog", user="u1")
    store.backups.restore(name, ids=[tea.id, cat.id])
    assert store.memories() == [tea, dog]
