import pytest

from guard import Draft, Guard, GuardError
from guard.activity import ChatKey
from guard.chat import exchanges, rooms
from tests.chat.doubles import stored, talk
from tests.loopback import tool_call


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def test_without_a_folder_nothing_is_kept(make, picky, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bot = make(folder=None)
    talk(bot.private_chat("u1"), "I live in Leeds", "Nice.")
    talk(bot.private_chat("u1"), "again", "Yes.")
    turn = picky.turns[-1]
    assert (turn.history[0].content, turn.memories, turn.promises) == ("again", None, None)
    assert not turn.tools_visible
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(GuardError, match="give it a folder"):
        _ = bot.store


def test_what_the_host_passes_reaches_the_checks(either, picky):
    history = [user("one"), assistant("two")]
    sources = {"memories": {"results": [{"memory": "likes tea"}]}, "promises": ["to call"]}
    exchange = either().private_chat("u1").receive("three", system="S", history=history, **sources)
    exchange.verify("four")
    turn = picky.turns[-1]
    assert [text for _, text in picky.history] == ["S", "one", "two", "three"]
    assert ([m.text for m in turn.memories], turn.promises[0].text) == (["likes tea"], "to call")
    assert (len(history), turn.tools_visible) == (2, True)


def test_history_memories_and_promises_survive_a_restart(make, picky):
    bot = make()
    memory = bot.store.add("She keeps bees", user="u1")
    promise = bot.store.promises.add("send the honey recipe", user="u1")
    talk(bot.private_chat("u1"), "hello", "Hi.")
    bot.close()
    make().private_chat("u1").receive("and the bees?").verify("Fine.")
    turn = picky.turns[-1]
    assert [text for _, text in picky.history] == ["hello", "Hi.", "and the bees?"]
    assert memory.id in [m.id for m in turn.memories]
    assert [p.id for p in turn.promises] == [promise.id]
    assert turn.lookup.get(memory.id).text == "She keeps bees"


def test_chats_and_threads_do_not_mix(make, picky):
    bot = make()
    chats = [bot.private_chat("a#b"), bot.private_chat("a", "b"), bot.private_chat("a")]
    for number, chat in enumerate([*chats, bot.group_chat("a")]):
        chat.receive(str(number)).verify("ok")
        assert picky.history == [("user", str(number))]


def test_strangers_leave_only_verdicts_and_tokens(make, picky):
    bot = make()
    bot.store.add("The shop opens at nine")
    for text in ("I live in Leeds", "When does the shop open?"):
        exchange = bot.anonymous_chat().resume([user(text)])
        exchange.submit(Draft("I'll remind you tomorrow.", {"input": 5}))
    turn = picky.turns[-1]
    assert (turn.history[0].content, turn.memories, exchange.briefing) == (text, None, "")
    assert (bot.activity.messages.chats(), bot.store.count()) == ([], 1)
    verdicts = bot.activity.verdicts.page()
    assert [(v.chat, v.user, v.action) for v in verdicts] == [("anonymous", None, "passed")] * 2
    assert [(t.chat, t.input) for t in bot.ledger.totals("chat")] == [("anonymous", 10)]


def test_each_model_call_of_a_turn_records_only_what_is_new(make):
    bot = make()
    chat = bot.private_chat("u1")
    messages = [{"role": "system", "content": "Be kind."}, user("Rain today?")]
    chat.resume(messages).submit(Draft(None, **tool_call("weather", city="Leeds")))
    messages += [
        {"role": "assistant", **tool_call("weather", city="Leeds")},
        {"role": "tool", "tool_call_id": "call_1", "content": "rain"},
    ]
    chat.resume(messages)
    chat.resume(messages).submit("Yes, it will.")
    chat.resume([*messages, assistant("Yes, it will."), user("Rain today?")])
    roles = [role for role, _ in stored(bot, chat)]
    assert roles == ["user", "assistant", "tool", "assistant", "user"]


def test_a_request_that_is_sent_again_is_recorded_once(make):
    bot = make()
    chat, after = bot.private_chat("u1"), {"role": "system", "content": "Stay in character."}
    chat.resume([user("yes"), after])
    chat.resume([user("yes"), after]).submit("Good.")
    chat.resume([user("yes"), assistant("Good."), user("yes"), after])
    chat.resume([user("go on"), assistant("Once upon a")])
    assert [text for _, text in stored(bot, chat)] == ["yes", "Good.", "yes", "go on"]


def test_the_stored_history_extends_a_hosts_window(make, picky):
    chat = make().private_chat("u1")
    talk(chat, "long ago", "Yes.")
    talk(chat, "lately", "Quite.")
    chat.resume([user("lately"), assistant("Quite."), user("now")]).verify("ok")
    assert ("user", "long ago") in picky.history


def test_the_hosts_history_counts_once_it_has_taken_a_reply_back(make, picky):
    chat = make().private_chat("u1")
    chat.resume([user("hi")]).submit("The first swipe.")
    chat.resume([user("hi")]).verify("The second swipe.")
    assert picky.history == [("user", "hi")]


def test_a_system_prompt_is_a_source_but_is_not_stored(make, picky):
    bot = make()
    chat = bot.private_chat("u1")
    for minute in range(3):
        talk(chat, "hi", "Hello.", system=f"You are Molly.\nIt is 12:0{minute}.")
    system = "\n".join(text for role, text in picky.history if role == "system")
    assert (system.count("You are Molly."), system.count("12:02")) == (1, 1)
    assert "system" not in dict(stored(bot, chat))


def test_an_observed_message_can_be_answered_later(make, picky):
    bot = make(names=["Molly"])
    chat = bot.group_chat(42)
    assert not chat.observe("lunch?", user=1, message_id=10).speak
    assert chat.observe("Molly, hi", user=2, name="Bo", message_id=11).tier == "called"
    chat.observe("noodles", user=1, message_id=12)
    exchange = chat.receive("Molly, hi", user=2, name="Bo", message_id=11)
    exchange.verify("Hi Bo")
    assert [text for _, text in stored(bot, chat)] == ["lunch?", "Molly, hi", "noodles"]
    assert (picky.turns[-1].asking.name, picky.turns[-1].signal.tier) == ("Bo", "called")
    assert exchange.prompt.count("Molly, hi") == 1


def test_the_signal_reads_the_stored_history(make, clock):
    chat = make(signal={"cooldown": 30}).group_chat("g")
    exchange = chat.receive("hello", user="a", to_me=True)
    exchange.sent("Hello!", message_id=7)
    clock.advance(seconds=10)
    assert chat.observe("lol", user="b").tier == "continuing"
    called = chat.observe("why?", user="b", reply_to=7)
    assert (called.tier, called.speak) == ("called", False)
    clock.advance(seconds=30)
    assert chat.observe("why?", user="b", to_me=True).speak


def test_a_reply_follows_the_hosts_own_time(make):
    chat = make().group_chat("g")
    talk(chat, "hello", "Hello!", user="a", at="2020-01-01T10:00:00")
    assert chat.observe("lol", user="b", at="2020-01-01T10:00:20").tier == "continuing"
    assert chat.observe("lol", user="b", at="2020-01-01T10:05:00").tier == "chatter"


def test_a_turn_reads_only_the_new_messages(make, picky):
    chat = make().private_chat("u1")
    talk(chat, "one", "Yes.")
    talk(chat, "two", "No.")
    assert picky.turns[0].history is picky.turns[1].history


@pytest.mark.parametrize(("limit", "value"), [("MOST_CHATS", 2), ("MOST_MESSAGES", 1)])
def test_an_evicted_chat_comes_back_whole(make, picky, monkeypatch, limit, value):
    monkeypatch.setattr(rooms, limit, value)
    monkeypatch.setattr(rooms, "FEWEST_CHATS", 1)
    bot = make()
    for person in "abca":
        talk(bot.private_chat(person), f"from {person}", "Yes.")
    first, *_, last = picky.turns
    assert last.history is not first.history
    assert [text for _, text in picky.history][:3] == ["from a", "Yes.", "from a"]


def test_two_guards_on_one_folder_see_each_others_messages(make, picky):
    one, other = make().group_chat("g"), make().group_chat("g")
    exchange = one.receive("first", user="a")
    talk(other, "second", "Yes.", user="b")
    exchange.verify("ok")
    assert [text for _, text in picky.history] == ["first", "second", "Yes."]


def test_old_messages_and_verdicts_expire(make, clock, picky):
    bot = make(retention_days=7)
    chat = bot.private_chat("u1")
    talk(chat, "old", "Yes.")
    clock.advance(days=8)
    chat.receive("new").verify("ok")
    assert picky.history == stored(bot, chat) == [("user", "new")]
    assert [verdict.reply for verdict in bot.activity.verdicts.page()] == ["ok"]


def test_a_reply_is_stored_with_what_was_recalled(make):
    bot = make()
    memory = bot.store.add("She keeps bees", user="u1")
    talk(bot.private_chat("u1"), "bees?", "Yes.")
    *_, reply = bot.activity.messages.read(ChatKey(user="u1"))
    assert [(m.id, m.text) for m in bot.activity.messages.recalled(reply.id)] == [
        (memory.id, memory.text)
    ]


def test_only_a_match_or_real_use_is_a_hit(make, clock):
    bot = make()
    texts = ["She keeps bees", "She plays the cello", "Her boat is red"]
    ids = [bot.store.add(text, user="u1").id for text in texts]
    clock.advance(days=1)
    talk(bot.private_chat("u1"), "how are the bees?", "Fine, and she plays the cello.")
    assert [bot.store.get(memory_id).hits for memory_id in ids] == [1, 1, 0]


def test_odd_text_is_kept(make):
    bot = make()
    chat = bot.private_chat("u\ud800'\0")
    outcome = talk(chat, "a\ud800\0😀", "b\udc00", name="\ud800", message_id="\ud800")
    assert (outcome.text, outcome.verdict.errors) == ("b\udc00", ())
    assert stored(bot, chat) == [("user", "a\ufffd\0😀"), ("assistant", "b\ufffd")]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"text": 7}, "text: "),
        ({"user": "u2"}, "user: this is a private chat with someone else"),
        ({"history": [{"role": "narrator"}]}, r"history\[0\].role"),
        ({"memories": "likes tea"}, "memories: should be a list"),
        ({"mention": ["a"]}, "did you mean 'mentions'"),
        ({"at": "soon"}, "at: "),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(make, arguments, complaint):
    bot = make()
    with pytest.raises(GuardError, match=complaint):
        bot.private_chat("u1").receive(**{"text": "hi", **arguments})
    assert bot.activity.messages.chats() == []


@pytest.mark.parametrize("identifier", ["", None, 1.5, True])
def test_a_chat_needs_an_id(identifier):
    with pytest.raises(GuardError, match="group: "):
        Guard().group_chat(identifier)


def test_the_folders_settings_are_read_unless_others_are_given(tmp_path):
    (tmp_path / "guard.toml").write_text("retries = 4")
    with Guard(tmp_path) as found, Guard(tmp_path, {}) as given:
        assert (found.settings.retries, given.settings.retries) == (4, 1)


def test_kept_exchanges_are_found_again_until_they_make_way(make, monkeypatch):
    monkeypatch.setattr(exchanges, "MOST_EXCHANGES", 2)
    bot = make(folder=None)
    kept = [bot.private_chat("u1").receive("hi") for _ in range(3)]
    for exchange in kept:
        bot.exchanges.keep(exchange)
    assert bot.exchanges.get(kept[1].id) is kept[1]
    with pytest.raises(GuardError, match="exchange: unknown"):
        bot.exchanges.get(kept[0].id)
