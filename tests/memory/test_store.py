from datetime import timedelta

import pytest

from guard import GuardError, Memory, Store, verify_reply
from tests.memory.support import chat_daily, texts


def test_a_memory_keeps_all_it_was_given_across_a_restart(store, folder, clock):
    added = store.add(
        "她养了一只柯基",
        kind="person",
        user=10001,
        name="小明",
        group="qq:42",
        weight=7.5,
        source="document",
        confidence=0.8,
        message_id="77",
        tags=["宠物"],
        emotion="happy",
        context={"place": "公园", "people": ["阿澈"]},
    )
    with Store(folder) as reopened:
        assert reopened.get(added.id) == added
    assert isinstance(added, Memory)
    assert (added.user, added.at, added.private) == ("10001", clock.now, False)


def test_what_is_recalled_goes_straight_into_verify_reply(store):
    store.add("她住在杭州", user="u1")
    recalled = store.recall("我住哪", user="u1").items
    assert verify_reply("你上次说住在杭州", memories=recalled, user="u1").ok
    assert not verify_reply("你上次说住在上海", memories=recalled, user="u1").ok


@pytest.mark.parametrize("user", ["", "0", "a\0b", "../x", "'; DROP TABLE cards", "*", "群\u2028"])
def test_any_string_is_a_user_of_its_own(store, user):
    store.add("likes tea", user=user)
    assert texts(store.recall("tea", user=user).items) == ["likes tea"]
    assert not store.recall("tea", user="a").items
    assert not store.recall("tea").items
    assert store.forget(user=user) == 1
    assert store.health().ok


def test_two_people_with_one_nickname_stay_apart(store):
    first = store.add("她住在杭州", user="u1", name="小明", group="g")
    second = store.add("她住在上海", user="u2", name="小明", group="g")
    assert store.memories() == [first, second]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("她住在杭州", "她住在杭州。"),
        ("她喜欢猫", "她喜歡貓"),
        ("She likes tea", "she likes  TEA!"),
    ],
)
def test_a_repeat_merges(store, old, new):
    first = store.add(old, user="u1", weight=5, tags=["a"])
    merged = store.add(new, user="u1", weight=7, tags=["b"])
    assert (merged.id, merged.text, merged.weight, merged.tags) == (first.id, old, 7, ("a", "b"))
    assert store.count(state=None) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("她喜欢吃香菜", "她不喜欢吃香菜"),
        ("她住在杭州", "她搬到上海了"),
        ("她的生日是3月5日", "她的生日是3月6日"),
        ("She works at Google", "She works at Spotify now"),
        ("She lives in Leeds", "She moved to Lisbon"),
    ],
)
def test_a_different_value_supersedes_and_the_old_stays_on_record(store, old, new):
    first, second = store.add(old, user="u1"), store.add(new, user="u1")
    assert store.memories() == [second]
    assert (store.get(first.id).text, store.get(first.id).superseded_by) == (old, second.id)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("她养了一只猫", "她养了一只狗"),
        ("她喜欢喝茶", "她喜欢爬山"),
        ("她住在杭州", "她姐姐住在上海"),
        ("She has a cat", "She has a dog"),
    ],
)
def test_things_that_can_both_be_true_both_stay(store, one, other):
    store.add(one, user="u1")
    store.add(other, user="u1")
    assert texts(store.memories()) == [one, other]


@pytest.mark.parametrize(("one", "other"), [("dose 1.5", "dose 15"), ("it was -5", "it was 5")])
def test_signs_in_a_number_are_not_punctuation(store, one, other):
    assert store.add(one, user="u1").id != store.add(other, user="u1").id


def test_moving_back_supersedes_again(store):
    for text in ("她住在杭州", "她搬到上海了", "她住在杭州"):
        store.add(text, user="u1")
    assert texts(store.memories()) == ["她住在杭州"]
    assert store.count(state="superseded") == 2


def test_neither_old_news_nor_the_bot_overrules_what_the_person_said(store, clock):
    current = store.add("她住在杭州", user="u1")
    assert (
        store.add("她住在北京", user="u1", at=clock.now - timedelta(days=9)).state == "superseded"
    )
    assert store.add("她住在成都", user="u1", source="assistant").superseded_by == current.id
    assert store.memories() == [current]


def test_a_secret_repeated_in_a_group_is_known_there_without_its_private_details(store):
    store.add("她住在杭州", user="u1", tags=["secret"])
    store.add("她住在杭州", user="u1", group="g")
    store.add("她住在杭州", user="u1", tags=["another secret"])
    [in_group] = store.recall("杭州", user="u1", group="g").items
    assert in_group.tags == ()
    assert len(store.recall("杭州", user="u1").items) == 1


@pytest.mark.parametrize("wide", [{"group": "g"}, {"shared": True}])
def test_a_repeat_in_private_tells_a_wider_memory_nothing(store, wide):
    known = store.add("lives in Leeds", user="u1", **wide)
    assert store.add("lives in Leeds", user="u1", name="Honeybun").id == known.id
    store.add("lives in Leeds", user="u1", tags=["hiding"], context={"place": "the shelter"})
    assert store.recall("Leeds", user="u2", group="g", about=["u1"]).items == (known,)


def test_each_chat_keeps_its_own_form_of_address(store):
    store.add("叫她宝宝", kind="address", user="u1")
    for text, group in [("叫她满满", "family"), ("叫她王总", "work"), ("叫她王姐", "work")]:
        store.add(text, kind="address", user="u1", group=group)
    assert texts(store.recall("", user="u1", group="family").items) == ["叫她满满"]
    assert texts(store.recall("", user="u1", group="work").items) == ["叫她王姐"]
    assert texts(store.recall("", user="u1").items)[0] == "叫她宝宝"


def test_sharing_a_repeat_shares_no_private_detail(store):
    store.add("lives in Leeds", user="u1", tags=["hiding"])
    store.add("lives in Leeds", user="u1", shared=True)
    [seen] = store.recall("Leeds", user="u1", group="g").items
    assert seen.tags == ()


def test_update_edits_in_place_and_the_search_follows(store):
    memory = store.add("plays the violin", user="u1")
    assert store.update(memory.id, "plays the cello", weight=8).id == memory.id
    assert store.recall("cello", user="u1").matched == [memory.id]
    assert store.recall("violin", user="u1").matched == []
    with pytest.raises(GuardError, match="someone else"):
        store.update(memory.id, user="u2")


def test_supersede_and_retract_destroy_nothing(store):
    old = store.add("plays the violin", user="u1", group="g", weight=8)
    new = store.supersede(old.id, "gave up music")
    assert (new.user, new.group, new.weight) == ("u1", "g", 8)
    assert store.supersede(new.id).superseded_by == "retracted"
    assert (store.count(), store.count(state="superseded")) == (0, 2)
    with pytest.raises(GuardError, match="already superseded"):
        store.supersede(old.id)


@pytest.mark.parametrize("details", [{"weight": 9}, {"kind": "address", "weight": 2}])
def test_a_core_memory_needs_force(store, details):
    memory = store.add("叫她满满", user="u1", **details)
    with pytest.raises(GuardError, match="force"):
        store.remove(memory.id)
    store.remove(memory.id, force=True)
    assert store.get(memory.id) is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda store: store.add("  "), "text: should not be blank"),
        (lambda store: store.add(None), "text"),
        (lambda store: Store(None), "folder: should be a path"),
        (lambda store: store.add("x" * 20_001), "limit"),
        (lambda store: store.add("x", weight=11), "weight"),
        (lambda store: store.add("x", weight=float("nan")), "weight"),
        (lambda store: store.add("x", kind="rumour"), "kind"),
        (lambda store: store.add("x", tags="one"), "tags"),
        (lambda store: store.add("x", usr="u1"), "did you mean 'user'"),
        (lambda store: store.add("x", user="\ud800"), "user"),
        (lambda store: store.add("x", at="yesterday"), "datetime"),
        (lambda store: store.remove("m0"), "no memory 'm0'"),
        (lambda store: store.get(["m0"]), "ID"),
        (lambda store: store.recall(None), "query"),
        (lambda store: store.recall("x", limit=0), "limit"),
        (lambda store: store.memories(state="gone"), "state"),
        (lambda store: store.forget(user=None), "whom"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(store, call, cause):
    with pytest.raises(GuardError, match=cause):
        call(store)
    assert store.tail() == []


def test_a_closed_store_says_so(store):
    store.close()
    with pytest.raises(GuardError, match="closed"):
        store.add("x")


def test_listing_filters_orders_and_pages(store, clock):
    tea = store.add("Likes green tea", kind="preference", user="u1", name="Sam", tags=["food"])
    noon = clock.advance(days=1)
    hike = store.add("爬了黄山 100%", kind="event", user="u2", group="g", weight=8)
    assert store.memories(order="newest", limit=1) == store.memories(offset=1) == [hike]
    assert store.memories(order="weight") == [hike, tea]
    for only_tea in ({"search": "TEA sam"}, {"tag": "food"}, {"until": noon}, {"search": tea.id}):
        assert store.memories(**only_tea) == [tea]
    for only_hike in ({"search": "黃山"}, {"search": "%"}, {"since": noon}, {"group": "g"}):
        assert store.memories(**only_hike) == [hike]
    assert [(p.user, p.name, p.memories) for p in store.people("sa")] == [("u1", "Sam", 1)]


def test_statistics(store, clock):
    store.add("她住在杭州", user="u1")
    chat_daily(store, clock, 28, user="u1")
    store.add("群里把加班叫作渡劫", kind="meme", group="g", weight=9)
    store.relations.add("Sam", "uses", "Python", user="u2", weight=3)
    figures = store.statistics()
    assert (figures.total, figures.new_today, figures.with_identity) == (3, 2, 2)
    assert (figures.mean_weight, figures.people, figures.groups, figures.relations) == (6, 2, 1, 1)
    assert figures.layers == {"core": 1, "important": 0, "normal": 1, "minor": 1}
    facts = figures.kinds["fact"]
    assert (facts.count, facts.mean_effective_weight, facts.mean_idle_days) == (2, 4, 14)


def test_the_tail_gives_the_latest_changes_first(store):
    long = [store.add(f"{number} " + "长" * 15_000, as_is=True) for number in range(3)]
    store.remove(long[0].id)
    assert [change.op for change in store.tail(3)] == ["remove", "add", "add"]
    assert [change.put[0].id for change in store.tail()[1:]] == [m.id for m in long[::-1]]
