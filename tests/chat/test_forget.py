import pytest

from guard import Draft, GuardError, roll_up_week
from guard.text import analyse
from tests.chat.doubles import USAGE, stored, talk

ANN = "ann-7731"


def traces(folder, *words):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [(f.name, word) for f in files for word in words if word.encode() in f.read_bytes()]


def test_forgetting_leaves_no_byte(make, tmp_path):
    bot = make()
    group = bot.group_chat("g")
    bot.store.add("keeps axolotls", user=ANN, name="Ann", group="g")
    talk(bot.private_chat(ANN, "t"), "我的暗号是蓝鲸", Draft("BAD narwhal", USAGE))
    talk(group, "quokka season", "A wombat for you.", user=ANN, name="Ann")
    talk(group, "what about her?", "ODD, is it not?", user="bob", mentions=[ANN])
    talk(group, "tell me more", "BAD: she keeps axolotls", user="bob", mentions=[ANN])
    secrets = (ANN, "axolotls", "蓝鲸", "narwhal", "quokka", "wombat")
    assert {word for _, word in traces(tmp_path, *secrets)} == set(secrets)

    assert bot.forget(user=ANN) == 1

    assert traces(tmp_path, *secrets[1:]) == []
    assert [text for _, text in stored(bot, group)] == [
        "what about her?",
        "ODD, is it not?",
        "tell me more",
    ]
    [kept] = bot.activity.verdicts.page()
    assert [message["content"] for message in kept.context["history"]] == ["what about her?"]
    assert [(total.chat, total.calls) for total in bot.ledger.totals("chat")] == [(None, 2)]


@pytest.mark.parametrize("under_way", [False, True])
def test_a_roll_up_that_quotes_them_leaves_no_copy(make, tmp_path, under_way):
    bot = make()
    bot.store.add("Adopted a quokka", kind="event", user=ANN, group="g")
    roll_up_week(bot.store, group="g")
    exchange = bot.group_chat("g").receive("What happened this week?", user="bob")
    assert "quokka" in exchange.prompt
    if under_way:
        bot.forget(user=ANN)
    exchange.submit("ODD, and plenty of it.")
    if not under_way:
        bot.forget(user=ANN)
    assert traces(tmp_path, "quokka") == []
    assert len(bot.activity.verdicts.page()) == 1


def test_an_answer_to_them_goes_from_the_history_that_a_host_passed(make, tmp_path):
    bot = make()
    history = [
        {"role": "user", "content": "look at my pet", "user": ANN},
        {"role": "assistant", "content": "What a fine wombat."},
        {"role": "user", "content": "hello all", "user": "bob"},
        {"role": "assistant", "content": "Hello, Bob."},
    ]
    talk(bot.group_chat("g"), "how are you?", "ODD", user="bob", history=history)
    bot.forget(user=ANN)
    assert traces(tmp_path, "wombat") == []
    assert traces(tmp_path, "Hello, Bob.") != []


def test_the_id_goes_too(make, tmp_path):
    bot = make()
    talk(bot.private_chat(ANN), "hi", Draft("ODD", USAGE))
    talk(bot.group_chat("g"), "hi", "ODD", user=ANN)
    talk(bot.group_chat("g"), "ho", "ODD", user="bob")
    bot.forget(user=ANN)
    assert traces(tmp_path, ANN) == []


def test_forgetting_clears_what_this_process_holds(make):
    bot = make()
    exchange = bot.private_chat(ANN).receive("quokka season")
    bot.exchanges.keep(exchange)
    analysed = analyse("quokka season")
    bot.forget(user=ANN)
    assert analyse("quokka season") is not analysed
    assert "quokka" not in bot.private_chat(ANN).receive("hi").prompt
    with pytest.raises(GuardError):
        bot.exchanges.get(exchange.id)


def test_other_chats_keep_their_cached_history(make, picky):
    bot = make()
    talk(bot.private_chat("bob"), "one", "Yes.")
    bot.forget(user=ANN)
    talk(bot.private_chat("bob"), "two", "No.")
    assert picky.turns[0].history is picky.turns[1].history


def test_without_a_folder_the_ledger_forgets(make):
    bot = make(folder=None)
    talk(bot.private_chat(ANN), "hi", Draft("Hello.", USAGE))
    bot.forget(user=ANN)
    assert [(row.chat, row.input) for row in bot.ledger.rows()] == [(None, 100)]


def test_another_guard_on_the_folder_forgets_too(make):
    one, other = make(), make()
    talk(other.group_chat("g"), "quokka season", "Yes.", user=ANN)
    one.store.forget(user=ANN)
    assert "quokka" not in other.group_chat("g").receive("hi", user="bob").prompt


def test_a_reply_under_way_does_not_bring_the_person_back(make, tmp_path):
    bot = make()
    bot.store.add("keeps axolotls", user=ANN, group="g")
    theirs = bot.private_chat(ANN).receive("quokka season")
    about_them = bot.group_chat("g").receive("axolotls?", user="bob", mentions=[ANN])
    bot.forget(user=ANN)
    assert theirs.submit(Draft("I'll remind you of the quokka tomorrow.", USAGE)).text
    assert about_them.submit("ODD, no idea.").text
    assert traces(tmp_path, f"user:{ANN}", "quokka", "keeps axolotls") == []
