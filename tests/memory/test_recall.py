import pytest

from guard import Store, verify_reply
from tests.memory.support import contents, texts


def fill(store, *lines, **details):
    return [store.add(line, as_is=True, **{"user": "u1", **details}) for line in lines]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("How is the painting going?", "She paints on Sundays"),
        ("还记得我的貓嗎", "她的猫叫团子"),
        ("市长", "她走过南京市长江大桥"),
        ("ＰＹＴＨＯＮ", "她在学Python"),
    ],
)
def test_keywords_match_through_stems_scripts_and_wrong_cuts(store, query, expected):
    fill(store, "She paints on Sundays", "她的猫叫团子", "她走过南京市长江大桥", "她在学Python")
    fill(store, "unrelated", weight=8)
    assert store.recall(query, user="u1").items[0].text == expected


@pytest.mark.parametrize(
    "query",
    ["", '"', "tea*", "a OR b NEAR(c)", "%_\\", "'); --", "\0", "\ud800", "@#=", "茶" * 50_000],
)
def test_any_query_is_plain_text(store, query):
    fill(store, "likes tea")
    assert texts(store.recall(query, user="u1").items) == ["likes tea"]
    assert texts(store.lookup(user="u1").search(query)) in ([], ["likes tea"])


def test_weight_never_pushes_a_match_out(store):
    light = fill(store, *(f"visited Lisbon {'again ' * n}" for n in range(5)), weight=1)
    fill(store, *(f"heavy matter {n}" for n in range(20)), weight=10)
    assert set(store.recall("Lisbon", user="u1", limit=5).ids) == {memory.id for memory in light}


def test_weight_breaks_ties_and_fills_the_rest(store):
    for text, weight in [("green tea", 8), ("black tea", 3), ("cycles", 7), ("swims", 4)]:
        fill(store, text, weight=weight)
    recall = store.recall("tea", user="u1", limit=3)
    assert texts(recall.items) == ["green tea", "black tea", "cycles"]
    assert [(r.keyword, r.weight) for r in recall.trace.ranks] == [(1, 1), (1, 3), (None, 2)]
    assert recall.trace.ranks[0].score == pytest.approx(0.6 / 11 + 0.4 / 11)
    assert texts(store.recall("tea", user="u1", min_weight=7).items) == ["green tea", "cycles"]


def test_the_budget_skips_what_does_not_fit_but_keeps_one(store):
    fill(store, "tea tea tea", "tea is what she has with each and every meal", "naps")
    recall = store.recall("tea", user="u1", char_budget=16)
    assert (texts(recall.items), recall.trace.over_budget) == (["tea tea tea", "naps"], 1)
    assert texts(store.recall("tea", user="u1", char_budget=1).items) == ["tea tea tea"]


def test_the_form_of_address_is_always_there_within_its_scope(store):
    fill(store, "叫她满满", kind="address")
    fill(store, "likes tea", group="g")
    assert texts(store.recall("tea", user="u1", limit=1, char_budget=0).items) == ["叫她满满"]
    assert texts(store.recall("tea", user="u1", group="g").items) == ["likes tea"]


def test_only_a_real_match_or_real_use_is_a_hit(store):
    fill(store, *(f"Sam owns thing {n}" for n in range(4)), weight=10)
    tea, cat = fill(store, "Sam likes green tea", "她的猫叫团子")
    recall = store.recall("Is the tea for Sam? 团购", user="u1")
    assert len(recall.items) == 6
    assert recall.matched == [tea.id]
    assert recall.used_in("团子这只猫还好吗") == [cat.id]
    assert recall.used_in("Good morning!") == []


def test_recall_writes_nothing(store, folder):
    fill(store, "likes tea")
    before = contents(folder)
    store.recall("tea", user="u1")
    changed = [path.name for path, data in contents(folder).items() if data != before[path]]
    assert set(changed) <= {"cards.sqlite-shm"}  # SQLite's readers leave their marks there.


@pytest.fixture
def village(store):
    store.add("ann private", user="ann", name="Ann")
    store.add("ann in g1", user="ann", name="Ann", group="g1")
    store.add("ann in g2", user="ann", name="Ann", group="g2")
    store.add("ann shared", user="ann", name="Ann", shared=True)
    store.add("al private", user="al", name="Al")
    store.add("al in g1", user="al", name="Al", group="g1")
    store.add("lore of g1", group="g1")
    store.add("common")
    store.add("unidentified", name="Ann")
    return store


ANN_IN_G1 = {"ann in g1", "ann shared", "lore of g1", "common"}


@pytest.mark.parametrize(
    ("query", "chat", "expected", "withheld"),
    [
        ("", {"user": "ann"}, {"ann private", "ann in g1", "ann in g2", "ann shared", "common"}, 0),
        ("also", {"user": "ann", "group": "g1"}, ANN_IN_G1, 2),
        ("And AL?", {"user": "ann", "group": "g1"}, ANN_IN_G1 | {"al in g1"}, 3),
        ("", {"user": "ann", "group": "g1", "about": ["al"]}, ANN_IN_G1 | {"al in g1"}, 3),
        ("Al private", {"user": "ann", "group": "g3"}, {"ann shared", "common"}, 3),
        ("Ann private", {"user": "al"}, {"al private", "al in g1", "ann shared", "common"}, 3),
        ("Ann", {"user": "Ann", "group": "g3"}, {"ann shared", "common"}, 3),
        ("", {}, {"common", "unidentified"}, 0),
    ],
)
def test_who_gets_what(village, query, chat, expected, withheld):
    recall = village.recall(query, **chat)
    assert (set(texts(recall.items)), recall.trace.withheld) == (expected, withheld)


@pytest.mark.parametrize(
    ("setting", "more"), [("share_private", "ann private"), ("share_between_groups", "ann in g2")]
)
def test_settings_share_more_but_never_anothers_secrets(village, folder, setting, more):
    with Store(folder, {"memory": {setting: True}}) as store:
        items = store.recall("", user="ann", group="g1", about=["al"]).items
    assert set(texts(items)) == ANN_IN_G1 | {"al in g1", more}
    assert not any(memory.private for memory in items)


def test_recall_by_context(store):
    context = {"place": "Cafe", "people": ["Ann", "小明"], "activity": "lunch", "channel": "qq"}
    fill(store, "had soup", context=context, emotion="happy")
    fill(store, "had cake", context={"place": "home"})
    for wanted in (context, {"place": "cafe"}, {"people": ["小明"]}, {"emotion": "happy"}):
        assert texts(store.recall("", user="u1", context=wanted).items) == ["had soup"]
    for wanted in ({"people": ["Ann", "Bo"]}, {"place": "Cafe", "channel": "mail"}):
        assert not store.recall("soup", user="u1", context=wanted).items


def test_the_lookup_finds_what_was_superseded_and_marks_what_is_hidden(store):
    old = store.add("她住在杭州", user="u1", group="g")
    new = store.add("她搬到上海了", user="u1")
    store.add("她住在杭州", user="u2")
    in_group = store.lookup(user="u1", group="g")
    assert {m.id: m.private for m in in_group.search("你住在杭州")} == {old.id: False, new.id: True}
    assert store.lookup(user="u1", group="other").get(old.id).private
    assert not store.lookup(user="u1").get(new.id).private
    assert in_group.get("unknown") is None


def test_a_relation_backs_a_claim(store):
    store.relations.add("林晚", "works_at", "青禾书店", user="u1", name="林晚")
    known = {"memories": store.recall("工作", user="u1").items, "history": [], "user": "u1"}
    assert verify_reply("你上次说在青禾书店工作", **known).ok
    assert not verify_reply("你上次说在银行工作", **known).ok
