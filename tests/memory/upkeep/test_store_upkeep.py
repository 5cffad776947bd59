from datetime import UTC, datetime, timedelta

import pytest

from guard import Compressor, GuardError, Store, roll_up_week, weekly_letter

MONDAY = datetime(2026, 2, 9, 12, tzinfo=UTC)
OUTING = "Mira walked the coast path with her brother. They had chips. It rained for a while."


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, clock=lambda: MONDAY + timedelta(days=4)) as opened:
        yield opened


def event(store, text, day=0, **details):
    return store.add(text, kind="event", at=MONDAY + timedelta(days=day), as_is=True, **details)


def test_a_week_rolls_up_once(store):
    first = event(store, "Passed her driving test", user="u1")
    event(store, "Moved house", day=-1, user="u1")
    event(store, "Broke a toe", user="u2")
    summary = roll_up_week(store, user="u1")
    assert summary.text == "The week 2026-W07: Passed her driving test."
    assert (summary.level, summary.weight, summary.private) == (2, 8, True)
    event(store, "Bought a car", day=2, user="u1")
    again = roll_up_week(store, user="u1", week="2026-W07")
    assert (again.id, store.get(first.id).level) == (summary.id, 1)
    assert again.text.endswith("test; Bought a car.")
    assert roll_up_week(store, user="u1", week="2026-W01") is None


def test_a_numbered_person_has_one_roll_up(store):
    event(store, "Passed her driving test", user=10001)
    assert roll_up_week(store, user=10001).id == roll_up_week(store, user=10001).id


def test_a_groups_week_holds_nothing_private_and_is_forgotten_with_a_member(store):
    event(store, "跑完了半马", user="u1", name="小满", group="g")
    event(store, "去医院复查", user="u1", name="小满")
    assert roll_up_week(store, group="g").text == "2026-W07 这一周：小满: 跑完了半马。"
    assert "医院" not in weekly_letter(store, group="g")
    store.forget(user="u1")
    files = [path for path in store.folder.rglob("*") if path.is_file()]
    assert not [path for path in files if "半马".encode() in path.read_bytes()]


@pytest.mark.parametrize("whom", [{"user": "100001"}, {"group": "g"}])
def test_the_letter_is_short_steady_and_without_account_numbers(store, whom):
    for day in range(7):
        text = f"Day {day}: called 100001 and 13800138000 " + "and talked " * 30
        event(store, text, day=day, user="100001", name="Mira " * 9, group="g")
    letter = weekly_letter(store, **whom)
    assert letter == weekly_letter(store, **whom, week="2026-W07")
    assert (len(letter) <= 600, letter.count("\n- ")) == (True, 5)
    assert "10000" not in letter
    assert "13800" not in letter


def test_a_quiet_week_gets_a_letter_in_the_language_of_the_memories(store):
    store.add("她住在杭州", user="u1", name="小满")
    assert weekly_letter(store, user="u1").startswith("小满：\n\n这")
    assert weekly_letter(store, user="u1", language="en").startswith("Dear 小满,")


@pytest.mark.parametrize("arguments", [{}, {"user": "u", "group": "g"}, {"user": "u", "week": "7"}])
def test_a_bad_request_is_refused(store, arguments):
    with pytest.raises(GuardError):
        weekly_letter(store, **arguments)


def test_the_compressor_shortens_events_only_and_rolls_back_only_those(store):
    outing = event(store, OUTING, user="u1")
    fact = store.add(OUTING, user="u2")
    compressor = Compressor(store)
    assert [row.name for row in compressor.compress("summary", apply=True).changes] == [outing.id]
    assert store.get(outing.id).text == "Mira walked the coast path with her brother."
    assert not compressor.compress("summary", apply=True).changes
    later = store.add("Likes figs", user="u1")
    compressor.rollback(apply=True)
    assert [store.get(m.id).record() for m in (outing, fact, later)] == [
        m.record() for m in (outing, fact, later)
    ]


def test_a_rollback_does_not_bring_back_someone_forgotten(store):
    gone, kept = event(store, OUTING, user="u1"), event(store, OUTING, user="u2")
    for day in range(1, 10):
        for user in ("u1", "u2"):
            store.mark_active(user=user, at=MONDAY + timedelta(days=4 + day))
    assert len(Compressor(store).compress("delete", older_than=5, apply=True).changes) == 2
    store.forget(user="u1")
    Compressor(store).rollback(apply=True)
    assert (store.get(gone.id), store.get(kept.id).text) == (None, OUTING)
