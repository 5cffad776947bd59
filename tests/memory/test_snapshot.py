import pytest

from guard import GuardError, Store
from tests.memory.support import chat_daily, contents, delete_cards, texts


@pytest.mark.parametrize("spoil", ["nothing", "cards", "last line"])
def test_a_readonly_store_touches_no_file(store, folder, spoil):
    store.add("likes tea", user="u1")
    store.close()
    if spoil == "cards":
        delete_cards(folder)
    if spoil == "last line":
        with (folder / "journal.jsonl").open("ab") as journal:
            journal.write(b'{"crc":"12')
    before = contents(folder)
    with Store(folder, readonly=True) as reader:
        assert texts(reader.recall("tea", user="u1").items) == ["likes tea"]
        assert reader.health().ok
        assert reader.working(user="u1").items() == {}
        for write in (lambda: reader.add("x"), lambda: reader.forget(user="u1"), reader.rebuild):
            with pytest.raises(GuardError, match="read-only"):
                write()
    assert contents(folder) == before


def test_a_readonly_store_follows_a_writer(store, folder):
    store.add("likes tea", user="u1")
    with Store(folder, readonly=True) as reader:
        store.add("has a cat", user="u1")
        assert reader.memories() == store.memories()


def test_a_readonly_store_needs_a_folder(folder):
    with pytest.raises(GuardError, match="no guard folder"):
        Store(folder, readonly=True)
    assert not folder.exists()


def test_as_of_shows_the_store_as_it_stood(store, folder, clock):
    before, _ = clock.now, clock.advance(hours=1)
    store.add("她住在杭州", user="u1")
    chat_daily(store, clock, 28, user="u1")
    then, later = clock.now, clock.advance(hours=1)
    store.add("她搬到上海了", user="u1")
    with Store(folder, as_of=then) as past:
        assert [(m.text, m.effective_weight) for m in past.memories()] == [("她住在杭州", 5)]
        past.seek(later)
        assert texts(past.memories()) == ["她搬到上海了"]
        past.seek(before)
        assert past.memories() == []
