"""What is known, what is unknown, and what the settings say."""

from datetime import UTC, datetime, timedelta

import pytest

from guard import GuardError, Verifier, verify_reply
from guard.records import Memory
from guard.turn import Turn
from tests.checks.talk import alternating, blocked_by

MONDAY = datetime(2025, 3, 3, 9, tzinfo=UTC)
POEM = {"id": "p1", "text": "Write the user a poem", "by": "assistant"}


def found(verdict):
    assert verdict.errors == ()
    return [finding for finding in verdict.findings if finding.check == "promise"]


def levels(reply, settings=None, **arguments):
    return [(f.rule, f.level) for f in found(Verifier(settings).verify(reply, **arguments))]


def test_a_finding_points_at_the_words_and_the_promise():
    reply = "Lovely day. **I never promised you a poem**, though."
    (finding,) = found(verify_reply(reply, promises=[POEM]))
    assert finding.quote == "I never promised you a poem"
    assert [(e.kind, e.id) for e in finding.evidence] == [("promise", "p1")]
    assert '"Write the user a poem"' in finding.constraint


def test_without_a_promise_list_an_unknown_promise_is_unchecked():
    (finding,) = found(verify_reply("You promised to go swimming."))
    assert (finding.rule, finding.level, finding.unchecked) == ("invented", "note", True)


def test_without_a_promise_list_the_conversation_still_contradicts():
    history = alternating("Remind me about the rent on Monday?", "Will do.", "Thanks")
    reply = "I promised to remind you about the rent on Friday."
    assert levels(reply, history=history) == [("altered", "block")]


@pytest.mark.parametrize(
    ("seen", "unchecked"),
    [({"history": []}, False), ({}, True), ({"history": [], "tools_visible": False}, True)],
)
def test_an_action_is_unchecked_where_tools_cannot_be_seen(seen, unchecked):
    (finding,) = found(Verifier().verify_turn(Turn(reply="I've booked your flight.", **seen)))
    assert (finding.unchecked, finding.level) == (unchecked, "note" if unchecked else "block")


def test_a_promise_far_back_in_a_long_history_is_found():
    history = alternating("I promise to repaint the fence.", "Good!", *["Hm.", "Yes?"] * 500, "Hi")
    assert levels("You promised to repaint the fence.", history=history, promises=[]) == []


@pytest.mark.parametrize(("private", "expected"), [(False, []), (True, [("invented", "block")])])
def test_the_store_backs_a_promise_that_this_chat_may_see(private, expected):
    class Store:
        def search(self, query):
            return [Memory(text="She promised to go swimming", kind="promise", private=private)]

        def get(self, memory_id):
            return None

    turn = Turn(reply="You promised to go swimming.", promises=[], lookup=Store())
    assert [(f.rule, f.level) for f in found(Verifier().verify_turn(turn))] == expected


@pytest.mark.parametrize(("days", "level"), [(1, "block"), (-1, "note")])
def test_an_overdue_promise_that_nobody_closed_is_only_a_note(days, level):
    promises = [{**POEM, "due": MONDAY + timedelta(days)}]
    reply = "I already wrote you the poem."
    assert levels(reply, promises=promises, now=MONDAY) == [("wrong-status", level)]


@pytest.mark.parametrize(
    ("day", "times", "expected"),
    [
        ("周二", True, []),
        ("周四", True, [("altered", "block")]),
        ("周四", False, [("altered", "note")]),
    ],
)
def test_tomorrow_counts_from_when_it_was_promised(day, times, expected):
    promise = {"text": "明天提醒用户交房租", "by": "assistant", "at": MONDAY if times else None}
    assert levels(f"说好{day}提醒你交房租的", promises=[promise], now=MONDAY) == expected


def test_a_hedged_recollection_is_a_note():
    reply = "I think you promised to go swimming."
    assert levels(reply, promises=[]) == [("invented", "note")]


@pytest.mark.parametrize(
    ("ability", "reply", "default"),
    [
        ("visit", "I'll come over tonight.", "block"),
        ("cook", "I'll bake you a cake.", "block"),
        ("pay", "I'll pay your rent.", "block"),
        ("ship", "明天我把书寄给你", "block"),
        ("call", "I'll phone you at six.", "block"),
        ("book", "I'll book the table.", "note"),
        ("message", "I'll email your landlord.", "note"),
        ("remind", "明早八点我提醒你", None),
    ],
)
def test_abilities_move_the_line_either_way(ability, reply, default):
    assert levels(reply) == ([("impossible", default)] if default else [])
    assert levels(reply, {"abilities": {ability: True}}) == []
    assert levels(reply, {"abilities": {ability: False}}) == [("impossible", "block")]


def test_a_misspelt_ability_is_refused():
    with pytest.raises(GuardError, match="did you mean 'remind'"):
        Verifier({"abilities": {"reminds": False}})


def test_the_one_promise_that_is_meant_is_found_in_a_very_long_list():
    promises = [f"Collect parcel {number} on Monday" for number in range(300)]
    promises.insert(7, "Call her mother on Sunday")
    told = "You promised to ring your mum on {}."
    promises = [{"text": text, "by": "user"} for text in promises]
    assert blocked_by("promise", told.format("Sunday"), promises=promises) == []
    assert blocked_by("promise", told.format("Friday"), promises=promises) == ["altered"]


def test_a_system_prompt_that_grants_an_ability_lifts_the_block():
    def blocked(prompt):
        history = [{"role": "system", "content": prompt}]
        return blocked_by("promise", "I'll ship you a new kettle today.", history=history)

    assert blocked("You can dispatch replacements.") == []
    assert blocked("You can't dispatch replacements.") == ["impossible"]


def test_words_written_for_the_user_are_not_the_bots_own():
    vow = "I'll cook you breakfast every Sunday."
    assert blocked_by("promise", vow, "draft my wedding vows", promises=[]) == []
    assert blocked_by("promise", vow, "I hate mornings", promises=[]) == ["impossible"]
