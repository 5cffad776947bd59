"""The zip, installed as the dashboard installs it, and tried through the real pipeline."""

import json
import re
import sys
from importlib.metadata import requires, version
from pathlib import Path

import pytest
from loopback import tool_call

ASKED, WRONG, RIGHT = "我住哪来着", "你上次说住在上海", "你住在杭州呀"
ROOT = Path(__file__).parents[2]
DOG = "你上次说你养了一只叫豆豆的狗"


@pytest.fixture
def bot(bot):
    bot.guard.store.add("她住在杭州", user=f"qq:{bot.user}", shared=True)
    return bot


def roles(messages):
    return [message["role"] for message in messages]


def test_it_runs_on_the_wheel_that_the_zip_carries(bot):
    home = bot.root / "data" / "plugins" / "astrbot_plugin_guard"
    assert Path(sys.modules["guard"].__file__).is_relative_to(home)
    assert bot.plugin.version == version("reply-guard")
    needed = [line for line in requires("reply-guard") if "extra" not in line]
    assert (home / "requirements.txt").read_text().splitlines() == needed


def test_a_made_up_memory_is_caught_and_leaves_no_trace(bot):
    before = bot.guard.ledger.total().input
    bot.upstream.will_say({"content": WRONG, "reasoning_content": "大概是上海"}, RIGHT)

    assert bot.say(ASKED) == [RIGHT]

    first, second = (str(request["messages"]) for request in bot.upstream.requests)
    assert "她住在杭州" in first and "上海" not in first
    assert bot.guard.activity.verdicts.page(level="block")[0].verdict.constraint in second
    saved = bot.saved()
    assert roles(saved) == ["user", "assistant"] and RIGHT in str(saved)
    assert "上海" not in str(saved) and "她住在杭州" not in str(saved)
    assert bot.guard.ledger.total().input - before == 200


def test_a_group_gets_silence_and_the_users_turn_is_saved(bot):
    bot.upstream.will_say(WRONG, WRONG)
    assert bot.say(ASKED, in_group=True) == []
    assert roles(bot.saved()) == ["user"] and "上海" not in str(bot.saved())


def test_a_private_chat_gets_the_fallback_line_from_the_form(bot):
    bot.configure(fallback="让我再想想。", retries=0)
    bot.upstream.will_say(WRONG)
    assert bot.say(ASKED) == ["让我再想想。"]
    assert bot.saved()[-1]["content"] == [{"type": "text", "text": "让我再想想。"}]


def test_the_draft_stays_in_when_the_model_fails_to_give_another(bot):
    bot.upstream.will_say(WRONG, (400, {"error": {"message": "no"}}))
    assert bot.say(ASKED, in_group=True) == []


def test_a_tool_runs_once_and_its_result_is_a_source(bot):
    bot.upstream.will_say(tool_call("look_up"), WRONG, DOG)
    assert bot.say("我养了什么宠物") == [DOG]
    assert bot.lookups == 1
    assert roles(bot.saved()) == ["user", "assistant", "tool", "assistant"]


@pytest.mark.parametrize(("aside", "sent"), [(WRONG, []), ("我查一下", ["我查一下"])])
def test_words_beside_a_tool_call_are_judged(bot, aside, sent):
    bot.upstream.will_say({"content": aside, **tool_call("look_up")}, RIGHT)
    assert bot.say(ASKED) == [*sent, RIGHT]
    assert (aside in str(bot.saved())) == bool(sent)


def test_reasoning_is_not_judged(bot):
    bot.upstream.will_say({"content": RIGHT, "reasoning_content": WRONG})
    assert bot.say(ASKED) == [RIGHT]


@pytest.mark.parametrize("remember", [True, False])
def test_a_groups_history_says_who_spoke(bot, remember):
    bot.configure(remember=remember, retries=0)
    assert bot.say("我住在成都", user="a", in_group=True, to_me=False) == []
    assert bot.say("我住在上海", user="b", in_group=True, to_me=False) == []
    bot.upstream.will_say(WRONG, WRONG)
    assert bot.say(ASKED, user="a", in_group=True) == []
    assert bot.say(ASKED, user="b", in_group=True) == [WRONG]


def test_in_shadow_mode_a_stream_flows_and_is_judged(bot):
    bot.configure(mode="shadow")
    bot.upstream.will_say(WRONG)
    pieces = bot.say(ASKED)
    assert len(pieces) > 1 and "".join(pieces) == WRONG
    latest = bot.guard.activity.verdicts.page()[0]
    assert (latest.reply, latest.action) == (WRONG, "sent_anyway")


def test_a_fault_in_the_guard_lets_the_reply_out(bot, monkeypatch):
    monkeypatch.setattr(bot.guard.verifier, "verify_turn", lambda turn: 1 / 0)
    bot.upstream.will_say(WRONG)
    assert bot.say(ASKED) == [WRONG]


def test_uploading_it_again_keeps_the_memories(bot):
    bot.upload(ROOT / "dist" / "astrbot_plugin_guard.zip")
    bot.upstream.will_say(WRONG, RIGHT)
    assert bot.say(ASKED) == [RIGHT]


@pytest.mark.parametrize("page", ["astrbot.md", "astrbot.zh.md"])
def test_the_example_in_the_docs(running, page):
    text = (ROOT / "docs" / "hosts" / page).read_text(encoding="utf-8")
    form, chat = re.findall(r'^```\w+ title=".+"\n((?s:.*?))^```', text, re.MULTILINE)
    running.reset()
    running.configure(**json.loads(form))
    for turn in chat.split("\n\n"):
        asked, *drafts, sent = (line.split(maxsplit=1)[1] for line in turn.splitlines())
        running.upstream.will_say(*drafts)
        assert running.say(asked) == [sent]
        assert running.upstream.script == []
