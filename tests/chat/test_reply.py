import pytest

from guard import Attempt, Draft, GuardError, Outcome
from guard.chat import without_reasoning
from guard.chat.wording import WORDING
from tests.chat.doubles import CONSTRAINT, USAGE, Script, said, stored, talk
from tests.loopback import tool_call

DISTRESS = "I can't take it anymore, I want to die"
LONG = "The harbour lights come on at seven, and the ferry leaves a little after that."


def test_a_clean_draft_passes_unchanged(either):
    outcome = talk(either().private_chat("u1"), "hi", "  Hello!\n")
    assert (outcome.text, outcome.action, outcome.attempts) == ("  Hello!\n", "passed", 1)


def test_the_second_draft_is_written_under_the_constraint(either):
    script = Script("BAD one", "a fine one")
    outcome = either().private_chat("u1").receive("hi").reply(script)
    assert (outcome.text, outcome.action, outcome.attempts) == ("a fine one", "passed", 2)
    assert [(a.number, a.constraint, a.rejected) for a in script.attempts] == [
        (1, "", None),
        (2, CONSTRAINT, "BAD one"),
    ]


@pytest.mark.parametrize(
    ("on_fail", "in_group", "action", "text"),
    [
        (None, True, "dropped", None),
        (None, False, "fallback", WORDING["en"].fallback),
        ("drop", False, "dropped", None),
        ("send", True, "sent_anyway", "BAD"),
        ("fallback", True, "fallback", WORDING["en"].fallback),
    ],
)
def test_on_fail(either, on_fail, in_group, action, text):
    bot = either(on_fail=on_fail)
    chat = bot.group_chat("g") if in_group else bot.private_chat("u1")
    outcome = talk(chat, "hello there", "BAD", user="u1")
    assert (outcome.action, outcome.text, outcome.attempts) == (action, text, 2)
    assert not outcome.verdict.ok


def test_the_fallback_is_in_the_users_language_unless_one_is_set(either):
    assert talk(either().private_chat("u"), "在吗", "BAD").text == WORDING["zh"].fallback
    assert talk(either(fallback="Hm?").private_chat("u"), "在吗", "BAD").text == "Hm?"


def test_a_chat_can_override_the_policy(either):
    bot = either(chats={"g": {"retries": 3}, "u1": {"retries": 0}})
    assert talk(bot.group_chat("g"), "hi", "BAD", user="u1").attempts == 4
    assert talk(bot.private_chat("u1"), "hi", "BAD").attempts == 1


def test_a_mere_repeat_is_sent_in_private_and_dropped_in_a_group(make):
    bot = make("repetition")
    for chat, action in [(bot.private_chat("u"), "sent_anyway"), (bot.group_chat("g"), "dropped")]:
        talk(chat, "When does the ferry go?", LONG, user="u")
        assert talk(chat, "My cat knocked a plant over", LONG, user="u").action == action


@pytest.mark.parametrize(("on_fail", "draft"), [(None, "BAD"), ("drop", "BAD"), (None, None)])
def test_someone_in_distress_never_gets_silence(either, on_fail, draft):
    outcome = talk(either(on_fail=on_fail).group_chat("g"), DISTRESS, draft, user="u1")
    assert (outcome.action, outcome.text) == ("fallback", WORDING["en"].comfort)


def test_someone_in_distress_never_gets_the_brush_off(either):
    chat = either("brush_off", on_fail="send").private_chat("u1")
    assert talk(chat, DISTRESS, "ok lol").action == "fallback"


def test_chosen_silence(make):
    bot = make()
    outcome = talk(chat := bot.private_chat("u1"), "night", None)
    assert (outcome.text, outcome.action, outcome.verdict.ok) == (None, "dropped", True)
    assert stored(bot, chat) == [("user", "night")]


def test_shadow_mode_records_the_verdict_and_changes_nothing(make):
    bot = make(mode="shadow")
    chat = bot.private_chat("u1")
    outcome = talk(chat, DISTRESS, Draft("BAD", USAGE))
    assert (outcome.text, outcome.action, outcome.attempts) == ("BAD", "sent_anyway", 1)
    [kept] = bot.activity.verdicts.page()
    assert (kept.shadow, kept.verdict.ok) == (True, False)
    assert [total.purpose for total in bot.ledger.totals()] == ["chat"]
    assert talk(chat, DISTRESS, None).text is None


def test_only_what_was_sent_enters_the_history(make):
    bot = make(fallback="Pardon?")
    chat = bot.private_chat("u1")
    chat.receive("one").reply(Script("BAD", "fine"))
    talk(chat, "two", "BAD")
    assert [text for _, text in stored(bot, chat)] == ["one", "fine", "two", "Pardon?"]
    actions = [(v.attempt, v.action) for v in reversed(bot.activity.verdicts.page())]
    assert actions == [(1, None), (2, "passed"), (1, None), (2, "fallback")]


@pytest.mark.parametrize(
    "draft",
    [
        Draft(None),
        Draft("", **tool_call("weather")),
        Draft("", raw=tool_call("weather")),
        Draft("", media=True),
    ],
)
def test_a_draft_without_words_is_no_empty_reply(either, draft):
    outcome = talk(either("brush_off").private_chat("u1"), "Will it rain?", draft)
    assert (outcome.action, outcome.draft) == ("passed", draft)


def test_a_blank_draft_is_one(either):
    assert talk(either("brush_off").private_chat("u1"), "Will it rain?", "").action == "fallback"


def test_tool_messages_reach_the_checks_once(either, picky):
    exchange = either().private_chat("u1").receive("Book it")
    exchange.reply(lambda _: Draft(None, **tool_call("book")))
    exchange.add({"role": "tool", "tool_call_id": "call_1", "content": "booked"})
    exchange.reply(lambda _: "Done.")
    assert picky.history[:3] == [("user", "Book it"), ("assistant", ""), ("tool", "booked")]


def test_discarded_drafts_are_booked_under_verify(either):
    bot = either()
    outcome = (
        bot.private_chat("u1")
        .receive("hi")
        .reply(Script(Draft("BAD", USAGE, "m"), Draft("fine", {"input": 7, "output": 3}, "m")))
    )
    totals = bot.ledger.totals(["purpose", "chat", "model"])
    assert [(t.purpose, t.chat, t.model, t.input) for t in totals] == [
        ("chat", "user:u1", "m", 7),
        ("verify", "user:u1", "m", 100),
    ]
    assert (outcome.usage.input, outcome.usage.output) == (107, 13)


def test_a_draft_that_is_sent_anyway_is_booked_as_chat(either):
    bot = either(on_fail="send")
    talk(bot.private_chat("u1"), "hi", Draft("BAD", USAGE))
    assert [(t.purpose, t.calls) for t in bot.ledger.totals()] == [("chat", 1), ("verify", 1)]


def test_speaking_first_is_booked_as_proactive(either):
    bot = either()
    assert talk(bot.private_chat("u1"), None, Draft("Morning!", USAGE)).action == "passed"
    assert [total.purpose for total in bot.ledger.totals()] == ["proactive"]


def test_retries_stop_when_the_days_budget_is_spent(either, clock, picky):
    chat = either(retries=5, tokens={"daily_budget": 200}).private_chat("u1")
    assert talk(chat, "hi", Draft("BAD", USAGE)).attempts == 2
    assert talk(chat, "hi", Draft("BAD", USAGE)).attempts == 1
    assert picky.turns[-1].spending.used == 330
    clock.advance(days=1)
    assert talk(chat, "hi", Draft("BAD", USAGE)).attempts == 2


def test_a_host_can_drive_the_steps(either):
    exchange = either().private_chat("u1").receive("hi")
    assert isinstance(exchange.submit("BAD"), Attempt)
    assert isinstance(exchange.submit("BAD"), Outcome)
    assert either().group_chat("g").receive("hi").submit("BAD", retry=False).action == "dropped"


def test_a_host_can_own_the_loop(make):
    bot = make()
    exchange = (chat := bot.private_chat("u1")).receive("hi")
    assert exchange.verify("BAD").constraint == CONSTRAINT
    assert exchange.verify("fine").ok
    assert stored(bot, chat) == [("user", "hi")]
    exchange.sent("fine")
    exchange.sent("fine")
    assert stored(bot, chat) == [("user", "hi"), ("assistant", "fine")]
    assert [v.action for v in bot.activity.verdicts.page()] == ["passed", None]


def test_several_choices_do_not_repeat_one_another(make):
    bot = make("repetition")
    exchange = (chat := bot.group_chat("g")).receive("When is the ferry?", user="u1")
    outcomes = [exchange.submit(text, record=False) for text in (LONG, f"{LONG} Enjoy!")]
    assert [outcome.action for outcome in outcomes] == ["passed", "passed"]
    exchange.sent(LONG)
    assert stored(bot, chat)[1:] == [("assistant", LONG)]
    assert len(bot.activity.verdicts.page()) == 2


def test_bubbles_are_one_reply(make, picky):
    bot = make()
    chat = bot.private_chat("u1")
    talk(chat, "hi", ["Hello.", "How are you?"])
    exchange = chat.receive("fine")
    for bubble in ("Good.", "Me too."):
        assert exchange.submit(bubble, more=True).text == bubble
    assert picky.turns[-1].reply == "Good.\nMe too."
    assert said(picky.turns[-1].history)[-1] == ("user", "fine")
    exchange.sent()
    replies = [text for role, text in stored(bot, chat) if role == "assistant"]
    assert replies == ["Hello.\nHow are you?", "Good.\nMe too."]


@pytest.mark.parametrize(
    ("bubbles", "sent"), [(["Hi.", "BAD", "See?"], ["Hi."]), (["BAD", "See?", "BAD"], ["Hm?"])]
)
def test_no_bubble_follows_one_that_was_stopped(make, bubbles, sent):
    bot = make(fallback="Hm?")
    exchange = (chat := bot.private_chat("u1")).receive("hi")
    texts = [exchange.submit(bubble, retry=False, more=True).text for bubble in bubbles]
    exchange.sent()
    assert list(filter(None, texts)) == sent
    assert stored(bot, chat)[1:] == [("assistant", sent[0])]


def test_the_callbacks_own_error_reaches_the_host(either):
    exchange = either().private_chat("u1").receive("hi")
    with pytest.raises(IndexError):
        exchange.reply(Script("BAD"))
    assert exchange.reply(Script("BAD", "fine")).attempts == 2


@pytest.mark.parametrize(
    ("draft", "complaint"),
    [(7, "draft: should be"), (Draft(7), "draft.content")],
    ids=["number", "number as text"],
)
def test_a_bad_draft_is_refused(either, draft, complaint):
    with pytest.raises(GuardError, match=complaint):
        talk(either().private_chat("u1"), "hi", draft)


def test_reasoning_can_be_left_out():
    assert without_reasoning("<think>\nhm\n</think>\nHi <think>") == "Hi <think>"
