"""NoneBot over its real WebSocket route, with settings from the environment."""

import asyncio
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from nonebot import get_bot
from nonebot.adapters.onebot.v11 import MessageSegment

from guard import Draft
from tests.hosts.onebot_peer import ANN, AT_ME, BOB, GROUP, HELP, connected
from tests.hosts.script import on_record

# isort: split
from nonebot_plugin_guard import get_guard, receive  # NoneBot has been set up by now.

ASKED, WRONG, RIGHT = "我住哪来着", "你上次说住在上海", "你住在杭州呀"
PICTURE = MessageSegment("image", {"file": "cat.png"})
ROOT = Path(__file__).parents[2]


@pytest.fixture
def start(tmp_path, monkeypatch):
    def start(folder=True, plugins='["nonebot_chat"]', **settings):
        monkeypatch.setenv("GUARD_PLUGINS", plugins)
        for name, value in settings.items():
            monkeypatch.setenv(f"GUARD_SETTINGS__{name.upper()}", value)
        if folder:
            monkeypatch.setenv("GUARD_FOLDER", str(tmp_path))
        peer = stack.enter_context(connected())
        if folder:
            get_guard().store.add("她住在杭州", user=f"qq:{ANN}", shared=True)
        return peer

    with ExitStack() as stack:
        yield start


def sending(*bubbles, **options):
    async def handler(matcher):
        for bubble in bubbles:
            await matcher.send(bubble, **options)

    return handler


def drafting(*drafts, prompts=None, **sources):
    async def handler(matcher):
        turn = await receive(**sources)

        async def generate(attempt):
            if prompts is not None:
                prompts.append(turn.exchange.prompt + attempt.constraint)
            return drafts[attempt.number - 1]

        await turn.reply(generate)

    return handler


def replies():
    return [text for role, text in on_record(get_guard()) if role == "assistant"]


def test_a_made_up_memory_is_caught_and_leaves_no_trace(start):
    peer, prompts, usage = start(plugins="[]"), [], {"prompt_tokens": 100, "completion_tokens": 9}
    handler = drafting(Draft(WRONG, usage), Draft(RIGHT, usage), prompts=prompts)

    assert peer.say(AT_ME + ASKED, handler) == [RIGHT]

    assert "她住在杭州" in prompts[0] and "上海" not in prompts[0] and "上海" in prompts[1]
    assert on_record(get_guard()) == [("user", ASKED), ("assistant", RIGHT)]
    assert get_guard().ledger.total().input == 200


def test_a_plugin_that_cannot_draft_again_is_dropped_with_its_later_bubbles(start):
    assert start().say(AT_ME + ASKED, sending(WRONG, "对吧？")) == []
    assert on_record(get_guard()) == [("user", ASKED)]


def test_a_private_chat_gets_the_fallback_line(start):
    peer = start(fallback="让我再想想。")
    assert peer.say(ASKED, sending(WRONG + PICTURE), group=None) == [f"让我再想想。{PICTURE}"]
    assert peer.say("还记得吗", drafting(WRONG, ["嗯", WRONG]), group=None) == ["让我再想想。"]
    assert replies() == ["让我再想想。"] * 2


def test_pictures_and_ats_stay(start):
    peer, at = start(), f"[CQ:at,qq={ANN}]"
    assert peer.say(AT_ME + ASKED, sending(RIGHT + PICTURE, at_sender=True)) == [
        f"{at} {RIGHT}{PICTURE}"
    ]
    assert peer.say(AT_ME + "再说说", sending(WRONG + PICTURE, at_sender=True)) == [
        f"{at}{PICTURE}"
    ]
    assert peer.say(AT_ME + "发张图", sending(PICTURE)) == [str(PICTURE)]
    assert replies() == [RIGHT, "", ""]


@pytest.mark.parametrize("mode", ["enforce", "shadow"])
def test_bubbles_are_one_reply_so_an_opening_is_no_brush_off(start, mode):
    peer, asked = start(mode=mode), AT_ME + "明天几点出发？"
    bubbles = ["嗯", "早上八点出发比较好，不堵车"]
    assert peer.say(asked, sending(*bubbles)) == bubbles
    assert replies() == ["\n".join(bubbles)]
    assert get_guard().activity.verdicts.page(level="block") == []
    assert peer.say(asked, sending("嗯")) == ([] if mode == "enforce" else ["嗯"])
    assert get_guard().activity.verdicts.page(level="block")


def test_only_the_chosen_plugins_are_checked(start):
    peer = start()
    assert [peer.say("/help"), peer.say("/help", user=BOB)] == [[HELP], [HELP]]
    assert peer.say(AT_ME + "怎么用", sending(HELP)) == [HELP]
    assert peer.say(AT_ME + "今天吃什么", sending(HELP)) == []


def test_a_direct_call_with_a_string_is_checked(start):
    async def handler(matcher):
        await get_bot().send_group_msg(group_id=GROUP, message=f"[CQ:at,qq={ANN}] {WRONG}")

    assert start().say(AT_ME + ASKED, handler) == []


def test_a_task_that_outlives_its_handler_is_still_checked(start):
    peer, tasks, over = start(), [], asyncio.Event()

    async def later(matcher):
        await over.wait()
        await sending(WRONG, RIGHT)(matcher)

    async def first(matcher):
        tasks.append(asyncio.create_task(later(matcher)))

    async def second(matcher):
        over.set()
        await tasks[0]

    assert peer.say(AT_ME + ASKED, first) == []
    assert peer.say(AT_ME + "在吗", second, user=BOB) == [RIGHT]
    assert replies() == [RIGHT]


def test_the_signal_is_a_rule(start):
    peer = start()
    assert peer.say("哈哈哈哈", sending("在笑什么呢")) == []
    assert peer.say(f"你说呢{AT_ME}好不好", sending("我觉得挺好的")) == ["我觉得挺好的"]
    assert peer.say("这事得问问茉莉吧", sending("问我就对啦")) == ["问我就对啦"]


@pytest.mark.parametrize("folder", [True, False])
def test_a_groups_history_says_who_spoke(start, folder):
    peer = start(folder)
    peer.say("我住在成都", user=3)
    peer.say("我住在上海", user=4)
    assert peer.say(AT_ME + ASKED, sending(WRONG), user=3) == []
    assert peer.say(AT_ME + ASKED, sending(WRONG), user=4) == [WRONG]


def test_without_a_folder_the_callers_sources_count(start):
    peer, dog = start(folder=False), "你上次说你养了一只叫豆豆的狗"
    assert peer.say(AT_ME + ASKED, drafting(WRONG, RIGHT, memories=["她住在杭州"])) == [RIGHT]
    assert peer.say(AT_ME + "我养了什么", drafting(dog, dog, memories=[])) == []
    briefed = drafting(dog, memories=[], system="用户养了一只叫豆豆的狗")
    assert peer.say(AT_ME + "我养了什么", briefed) == [dog]


def test_a_models_words_are_text_and_its_reasoning_stays_in(start):
    handler = drafting(f"<think>{WRONG}</think>写成[CQ:at,qq=all]就行")
    assert start().say(AT_ME + "怎么艾特全体", handler) == ["写成&#91;CQ:at,qq=all&#93;就行"]


def test_a_draft_that_only_calls_a_tool_is_no_empty_reply(start):
    handler = drafting(Draft("", tool_calls=[{"name": "look_up"}]))
    assert start().say(ASKED, handler, group=None) == []
    assert get_guard().activity.verdicts.page(level="block") == []


def test_a_message_that_qq_refuses_is_not_on_record(start):
    peer = start()
    peer.muted = True
    assert peer.say(AT_ME + ASKED, sending(RIGHT)) == [RIGHT]
    assert replies() == []


def test_chats_that_run_at_once_do_not_mix(start):
    async def handler(matcher):
        sends = (get_bot().send_private_msg(user_id=user, message=WRONG) for user in (ANN, BOB))
        await asyncio.gather(*sends)

    peer = start(on_fail="drop")
    get_guard().store.add("他住在上海", user=f"qq:{BOB}")
    assert peer.say(AT_ME + "私聊告诉我们", handler) == [WRONG]
    assert [str(v.chat) for v in get_guard().activity.verdicts.page(level="block")] == ["user:qq:1"]


@pytest.mark.parametrize(("on_error", "sent"), [("pass", [WRONG]), ("block", [])])
def test_a_fault_in_the_guard(start, monkeypatch, on_error, sent):
    peer = start(on_error=on_error)
    monkeypatch.setattr(get_guard().verifier, "verify_turn", lambda turn: 1 / 0)
    assert peer.say(AT_ME + ASKED, sending(WRONG)) == sent


@pytest.mark.parametrize("page", ["nonebot.md", "nonebot.zh.md"])
def test_the_example_in_the_docs(page, tmp_path):
    text = (ROOT / "docs" / "hosts" / page).read_text(encoding="utf-8")
    for name, content in re.findall(r'^```\w+ title="(.+)"\n((?s:.*?))^```', text, re.MULTILINE):
        (tmp_path / name).write_text(content, encoding="utf-8")
    script = f"""
import sys; sys.path.append({str(ROOT)!r})
import nonebot; nonebot.init()
from tests.hosts.onebot_peer import AT_ME, connected
nonebot.load_plugin("chat")
with connected() as peer:
    sys.modules["nonebot_plugin_guard"].get_guard().store.add("她住在杭州", user="qq:1", shared=True)
    assert peer.say(AT_ME + {ASKED!r}) == [{RIGHT!r}]
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert (tmp_path / "data" / "guard" / "journal.jsonl").exists()
