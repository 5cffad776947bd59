import json
import threading

import pytest

from guard import Guard
from guard.activity import ChatKey
from tests.chat.doubles import USAGE, talk

ON_FLUSH = {"summarize_every": 0, "extract_every": 40}


class Model:
    """Answers extractions from a script, and summarises by listing what it was shown."""

    def __init__(self, *answers):
        self.answers, self.extractions, self.summaries = list(answers), [], []
        self.asked, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()

    def __call__(self, messages):
        request = json.loads(messages[-1]["content"])
        self.asked.set()
        assert self.may_answer.wait(30)
        if "memories" not in request:
            self.summaries.append(request)
            return " ".join([request["summary"], *texts(request)]), USAGE
        self.extractions.append(request)
        answer = self.answers.pop(0) if self.answers else []
        if isinstance(answer, Exception):
            raise answer
        return answer if isinstance(answer, str) else json.dumps({"changes": answer}), USAGE


def texts(request):
    return [message["text"] for message in request["messages"]]


def change(op, text=None, person="p1", **more):
    return {"op": op, "person": person, "text": text, **more}


def known(bot, user="u1"):
    return [memory.text for memory in bot.store.memories(user=user)]


@pytest.mark.parametrize("statement", ["我住在杭州", "call me Sam", "I'm allergic to peanuts"])
def test_plain_self_statements_are_learned_without_a_model(make, statement):
    bot = make()
    bot.private_chat("u1").receive(statement, message_id=5)
    [memory] = bot.store.memories(user="u1")
    assert (memory.text, memory.message_id, memory.core) == (statement, "5", False)
    assert memory.private


def test_in_a_group_only_what_is_said_to_the_bot(make):
    bot = make(names=["茉莉"])
    chat = bot.group_chat("g")
    chat.observe("我住在上海", user="u1")
    chat.observe("茉莉，我住在杭州", user="u2")
    assert (known(bot), known(bot, "u2")) == ([], ["我住在杭州"])


def test_never_from_the_bots_own_words_and_not_when_turned_off(make):
    bot = make()
    talk(bot.private_chat("u1"), "你呢", "我住在上海")
    make(learning={"self_statements": False}).private_chat("u1").receive("我住在杭州")
    assert known(bot) == []


def test_nothing_is_learned_from_a_long_paste(make):
    bot = make()
    bot.private_chat("u1").receive("I live in Leeds. " * 200)
    assert known(bot) == []


def test_commitments_and_cancellations_are_recorded_by_themselves(make):
    bot = make()
    chat = bot.private_chat("u1")
    talk(chat, "房租老是忘", "我明天提醒你交房租。")
    talk(chat, "I promise I'll go running tomorrow", "Good for you.")
    assert [(p.by, p.due.day) for p in bot.store.promises.list()] == [("assistant", 3), ("user", 3)]
    chat.receive("不用提醒我交房租了")
    assert [p.status for p in bot.store.promises.list()] == ["cancelled", "open"]


@pytest.mark.parametrize("word", ["BAD", "ODD"])
def test_never_a_commitment_that_drew_a_finding(make, word):
    bot, reply = make(on_fail="send"), f"{word}. I'll remind you to pay the rent tomorrow."
    assert talk(bot.private_chat("u1"), "hi", reply).text == reply
    bot.private_chat("u2").receive("hi").sent(reply)
    line = "I'll remind you to pay the rent tomorrow."
    talk(make(fallback=line).private_chat("u3"), "hi", "BAD")
    assert bot.store.promises.list() == []


def test_learning_runs_by_itself_and_off_the_replys_path(make):
    model = Model()
    model.may_answer.clear()
    bot = make(llm=model)
    for number in range(3):
        assert talk(bot.private_chat("u1"), f"ask {number}", f"answer {number}").text
    assert model.asked.wait(30)
    model.may_answer.set()
    assert bot.flush()
    for requests in (model.extractions, model.summaries):
        assert sum(len(request["messages"]) for request in requests) == 6
    assert {total.purpose for total in bot.ledger.totals()} == {"extraction", "summary"}


def test_a_short_tail_waits_for_flush(make):
    model = Model()
    bot = make(llm=model)
    for person in ("u1", "u2"):
        talk(bot.private_chat(person), f"from {person}", "Yes.")
    bot.close()
    assert not model.asked.is_set()
    bot = make(llm=model)
    assert bot.flush()
    assert '## Summary so far\n"from u2 Yes."' in bot.private_chat("u2").receive("hi").briefing
    assert sorted(map(texts, model.extractions)) == [["from u1", "Yes."], ["from u2", "Yes."]]


@pytest.mark.parametrize("failure", [TimeoutError(), "Sorry, I cannot.", '{"facts": 3}'])
def test_a_failure_loses_nothing(make, failure, caplog):
    model = Model(failure, [change("add", "lives in Leeds")])
    bot = make(llm=model, learning=ON_FLUSH)
    talk(bot.private_chat("u1"), "I live in Leeds", "Nice.")
    assert (bot.flush(), known(bot)) == (False, [])
    assert "tried again" in caplog.text
    assert (bot.flush(), known(bot)) == (True, ["lives in Leeds"])


@pytest.mark.parametrize("mode", ["enforce", "shadow"])
def test_an_invention_never_becomes_a_memory(make, mode):
    proposals = [
        change("add", "has a dog called Rex"),
        change("add", "lives in Paris"),
        change("add", "is allergic to peanuts"),
        change("add", "lives in Leeds", person="p9"),
        change("merge", "lives in Leeds"),
        "lives in Leeds",
        change("none"),
        change("ADD", "lives in Leeds", kind="address"),
    ]
    bot = make(llm=Model(proposals), learning=ON_FLUSH, mode=mode)
    chat = bot.group_chat("g")
    talk(chat, "I live in Leeds", "You have a dog called Rex.", user="u1", message_id="m1")
    chat.observe("I'm allergic to peanuts", user="u2")
    assert bot.flush()
    [memory] = bot.store.memories()
    assert (memory.text, memory.user, memory.group) == ("lives in Leeds", "u1", "g")
    assert (memory.message_id, memory.core) == ("m1", False)


def test_update_and_delete_supersede(make):
    model = Model()
    bot = make(llm=model, learning=ON_FLUSH)
    home, cat = (bot.store.add(t, user="u1", group="g") for t in ("lives in York", "has a cat"))
    model.answers.append(
        [
            change("update", "lives in Leeds", id=home.id),
            change("delete", "I don't have a cat anymore", id=cat.id),
        ]
    )
    bot.private_chat("u1").receive("I live in Leeds now. I don't have a cat anymore.")
    assert bot.flush()
    [new] = bot.store.memories(user="u1")
    assert (new.text, new.private) == ("lives in Leeds", True)
    assert bot.store.get(home.id).superseded_by == new.id
    assert bot.store.get(cat.id).state == "superseded"


def test_the_model_cannot_retire_memories_at_will(make):
    model = Model()
    bot = make(llm=model, learning=ON_FLUSH)
    cat = bot.store.add("has a cat", user="u1")
    core = bot.store.add("lives in York", user="u1", weight=9)
    others = bot.store.add("lives in Hull", user="u2")
    said = "I live in Leeds"
    ids = ["m0000000", None, core.id, others.id]
    model.answers.append(
        [
            *(change(op, said, id=memory_id) for op in ("update", "delete") for memory_id in ids),
            *(change("delete", text, id=cat.id) for text in (None, said, "has no cat")),
        ]
    )
    bot.private_chat("u1").receive(said)
    assert bot.flush()
    assert [m.id for m in bot.store.memories()] == [cat.id, core.id, others.id]


def test_a_group_shows_the_model_nothing_private(make):
    model = Model()
    bot = make(llm=model, learning=ON_FLUSH)
    bot.store.add("is in debt", user="account-77")
    bot.group_chat("g").observe("about my debt", user="account-77")
    bot.flush()
    assert model.extractions[0]["memories"] == []
    assert "account-77" not in str(model.extractions)


def test_someone_forgotten_during_a_model_call_stays_forgotten(make):
    model = Model([change("add", "lives in Leeds")])
    model.may_answer.clear()
    bot = make(llm=model, learning={"extract_every": 1, "summarize_every": 1})
    bot.group_chat("g").observe("I live in Leeds", user="u1")
    assert model.asked.wait(30)
    bot.forget(user="u1")
    model.may_answer.set()
    assert bot.flush()
    assert known(bot) == []


def test_a_groups_summary_goes_with_any_of_its_speakers(make):
    bot = make(llm=Model())
    bot.group_chat("g").observe("quokka", user="u1")
    bot.flush()
    assert bot.activity.messages.progress(ChatKey(group="g"), "summary").text == "quokka"
    bot.forget(user="u1")
    assert bot.group_chat("g").receive("hi", user="u2").briefing == ""


def test_learning_waits_while_the_budget_is_spent(make):
    model = Model()
    bot = make(llm=model, learning={"extract_every": 1}, tokens={"daily_budget": 0})
    bot.private_chat("u1").receive("hi")
    assert not model.asked.wait(0.2)
    assert bot.flush()
    assert model.asked.is_set()


def test_the_model_can_be_an_endpoint(tmp_path, upstream):
    upstream.will_say(f"```json\n{json.dumps({'changes': [change('add', '住在杭州')]})}\n```")
    settings = {"llm": {"base_url": upstream.url, "model": "small"}, "learning": ON_FLUSH}
    with Guard(tmp_path, settings) as bot:
        bot.private_chat("u1").receive("我住在杭州")
        assert (bot.flush(), known(bot)) == (True, ["住在杭州"])
        assert [(t.model, t.input) for t in bot.ledger.totals("model")] == [("small", 100)]
