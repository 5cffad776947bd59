import pytest

from guard import GuardError, Store


@pytest.fixture
def full(store):
    slots = store.working(user="u1")
    for number in range(9):
        slots.put(f"k{number}", number)
    return slots


def test_each_chat_has_its_own_and_it_survives_a_restart(store, folder):
    store.working(user="u1").put("topic", {"city": "杭州"})
    with Store(folder) as reopened:
        assert reopened.working(user="u1").items() == {"topic": {"city": "杭州"}}
        assert reopened.working(user="u1", group="g").get("topic", "none") == "none"


def test_the_lowest_priority_makes_room_and_the_newcomer_always_gets_in(full):
    full.put("k5", 5, priority=0.2)
    assert len(full.items()) == 9
    full.put("new", 0, priority=0.1)
    assert full.items().keys() == {f"k{n}" for n in range(9) if n != 5} | {"new"}


def test_of_equal_priorities_the_least_recently_read_goes(full):
    full.get("k0")
    full.put("new", 0)
    assert (full.get("k0"), full.get("k1")) == (0, None)


def test_what_has_expired_takes_no_slot(full, clock):
    full.put("k8", 8, priority=1, ttl=60)
    clock.advance(seconds=60)
    assert full.get("k8") is None
    full.put("new", 0)
    assert len(full.items()) == 9


def test_remove_and_clear(full):
    full.remove("k0")
    assert len(full.items()) == 8
    full.clear()
    assert full.items() == {}


def test_bad_input(store, full):
    with pytest.raises(GuardError, match="value"):
        full.put("key", object())
    with pytest.raises(GuardError, match="give a user or a group"):
        store.working()
