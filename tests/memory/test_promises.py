from datetime import timedelta

import pytest

from guard import GuardError
from tests.memory.support import texts


def test_promises_fall_due_in_order_until_closed(store, clock):
    later = store.promises.add("send the recipe", user="u1", due=clock.now + timedelta(days=2))
    sooner = store.promises.add("call grandma", by="user", user="u1", due="2026-03-03T09:00")
    store.promises.add("go hiking", by="both", user="u1", due="some weekend")
    assert store.promises.due() == []
    clock.advance(days=3)
    assert store.promises.due() == [sooner, later]
    assert store.promises.close(sooner.id).status == "done"
    assert store.promises.due() == [later]
    assert texts(store.promises.list(status="done")) == ["call grandma"]
    assert sooner.id not in store.recall("grandma", user="u1").ids


def test_only_a_promise_can_be_closed(store):
    with pytest.raises(GuardError, match="not a promise"):
        store.promises.close(store.add("likes tea").id)
    with pytest.raises(GuardError, match="status"):
        store.promises.close(store.promises.add("call").id, "forgotten")


def test_the_same_promise_merges_moves_or_begins_again(store, clock):
    first = store.promises.add("send the recipe", user="u1", due=clock.now)
    assert store.promises.add("send the recipe", user="u1").id == first.id
    moved = store.promises.add("send the recipe", user="u1", due=clock.advance(days=1))
    assert store.promises.list() == [moved]
    store.promises.close(moved.id)
    assert store.promises.add("send the recipe", user="u1").id != moved.id
    assert store.promises.add("send the recipe", by="user", user="u1").by == "user"


def test_commitments_are_recorded_by_themselves(store, clock):
    [made] = store.promises.observe("好，我明天把菜谱发给你。", speaker="assistant", user="u1")
    assert (made.by, made.user, made.status) == ("assistant", "u1", "open")
    assert made.due.date() == (clock.now + timedelta(days=1)).date()
    assert store.promises.observe("今天天气不错", speaker="user", user="u1") == []


def test_one_that_drew_a_finding_is_not(store):
    reply = "好，我明天把菜谱发给你。"
    assert store.promises.observe(reply, speaker="assistant", user="u1", skip=[(3, 6)]) == []


def test_only_the_person_it_is_with_can_cancel_it(store):
    store.promises.add("明天把菜谱发给你", user="u1", group="g")
    said = "菜谱不用发了"
    assert store.promises.observe(said, speaker="user", user="u2", group="g") == []
    [cancelled] = store.promises.observe(said, speaker="user", user="u1", group="g")
    assert cancelled.status == "cancelled"


def test_a_chat_gets_the_promises_that_it_may_see(store):
    store.promises.add("keep the secret", user="u1")
    store.promises.close(store.promises.add("share the photos", user="u1", group="g").id)
    store.promises.add("find a flat", user="u2", group="g")
    assert texts(store.promises.for_chat(user="u1", group="g")) == ["share the photos"]
    assert texts(store.promises.for_chat(user="u1")) == ["keep the secret", "share the photos"]
