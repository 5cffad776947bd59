from datetime import UTC, datetime

import pytest

from guard import GuardError, Store, effective_weight
from guard.memory.decay import CURVES
from tests.memory.support import chat_daily


@pytest.mark.parametrize(
    ("weight", "kind", "idle_days", "expected"),
    [
        (6, "fact", 14, 6),
        (6, "fact", 20, 6),
        (6, "fact", 21, 5.5),
        (6, "fact", 28, 5),
        (6, "fact", 200, 3),
        (2, "fact", 200, 2),
        (6, "event", 14, 5.5),
        (6, "meme", 200, 1),
        (6, "person", 200, 4),
        (8, "promise", 200, 5),
        (4, "address", 200, 10),
    ],
)
def test_the_curve(weight, kind, idle_days, expected):
    assert effective_weight(weight, kind, idle_days) == expected


@pytest.mark.parametrize("arguments", [(0,), ("6",), (6, "fakt"), (6, "fact", -1)])
def test_the_curve_refuses_nonsense(arguments):
    with pytest.raises(GuardError):
        effective_weight(*arguments)


def test_sqlite_and_python_agree_on_the_curve(store, clock):
    for kind in CURVES:
        store.add(kind, kind=kind, user="u1", weight=6.5)
    for _ in range(20):
        chat_daily(store, clock, 5, user="u1")
        in_sql = {kind: of.mean_effective_weight for kind, of in store.statistics().kinds.items()}
        assert in_sql == {memory.kind: memory.effective_weight for memory in store.memories()}


def test_one_persons_absence_is_no_forgetting(store, clock):
    present = store.add("likes tea", user="u1", group="g")
    absent = store.add("likes tea", user="u2", group="g")
    common = store.add("Fridays are for puns", group="g")
    chat_daily(store, clock, 28, user="u1", group="g")
    clock.advance(days=400)
    assert [store.get(m.id).effective_weight for m in (present, absent, common)] == [5, 6, 5]
    faded = store.get(present.id)
    assert (faded.weight, faded.strength, faded.retention, faded.layer) == (6, 0.5, 5 / 6, "normal")


def test_a_day_counts_once_and_begins_in_the_zone_of_the_settings(folder):
    with Store(folder, {"timezone": "Asia/Shanghai"}) as store:
        memory = store.add("likes tea", user="u1")
        for hour in (1, 15, 17, 23, 2):
            store.mark_active(user="u1", at=datetime(2026, 3, 2, hour, tzinfo=UTC))
        assert store.get(memory.id).idle_days == 2


def test_a_hit_restores_the_weight_once_a_day(store, clock):
    memory = store.add("likes tea", user="u1")
    chat_daily(store, clock, 28, user="u1")
    store.mark_hits([memory.id, "unknown"])
    store.mark_hits([memory.id])
    assert (store.get(memory.id).effective_weight, store.get(memory.id).hits) == (6, 1)
    assert [change.op for change in store.tail(2)] == ["hits", "days"]


def test_a_repeat_restores_the_weight(store, clock):
    store.add("likes tea", user="u1")
    chat_daily(store, clock, 28, user="u1")
    assert store.add("likes tea", user="u1").effective_weight == 6


def test_only_faded_events_and_memes_are_archived_and_they_come_back_whole(store, clock):
    event = store.add("the chain came off", kind="event", user="u1", tags=["bike"])
    store.add("likes tea", user="u1", weight=1)
    store.add("got married", kind="event", user="u1", weight=9)
    chat_daily(store, clock, 89, user="u1")
    assert store.archive.preview() == []
    chat_daily(store, clock, 50, user="u1")
    assert [memory.id for memory in store.archive.preview()] == [event.id]
    assert store.get(event.id).state == "live"

    assert [memory.state for memory in store.archive.run()] == ["archived"]
    assert event.id not in store.recall("chain", user="u1").ids
    restored = store.archive.restore(event.id)
    assert (restored.tags, restored.effective_weight) == (("bike",), 6)
    assert store.recall("chain", user="u1").matched == [event.id]
    with pytest.raises(GuardError, match="not archived"):
        store.archive.restore(event.id)
