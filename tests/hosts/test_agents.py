"""What holds in every agent framework: the real host, its own entry point, a scripted model."""

import asyncio
import json
import threading

import pytest

from guard import Guard
from guard.plugin import hookimpl
from guard_hosts import Speaker
from tests.hosts.agents_under_test import PERSONA, AgentsSdk, LangChain, PydanticAi
from tests.hosts.script import ASKED, RIGHT, WRONG, on_record
from tests.loopback import tool_call

ANN = Speaker("ann", name="Ann")
ANN_IN_GROUP = Speaker("ann", group="club")
KNOWN = Speaker("ann", memories={"results": [{"id": "1", "memory": "Lives in Leeds"}]})
DOG = "You told me you have a dog called Biscuit."

pytestmark = pytest.mark.anyio
each_way = pytest.mark.parametrize("way", ["ask", "stream"])


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=[LangChain, AgentsSdk, PydanticAi])
def host_for(request, upstream):
    return lambda bot, **options: request.param(bot, upstream.url, **options)


async def shown(host, way, text, speaker):
    return "".join(await getattr(host, way)(text, speaker) or "")


def instructions(request):
    return "\n".join(m["content"] for m in request["messages"] if m["role"] == "system")


@each_way
async def test_a_made_up_memory_is_caught_and_leaves_no_trace(host_for, bot, upstream, way):
    host = host_for(bot)
    upstream.will_say(WRONG, RIGHT)

    assert await shown(host, way, ASKED, ANN) == RIGHT

    first, second = map(instructions, upstream.requests)
    [blocked] = bot.activity.verdicts.page(level="block")
    assert PERSONA in first and "Lives in Leeds" in first
    assert blocked.verdict.constraint in second and "York" not in first
    asked, answered = await host.saved("ann")
    assert ASKED in asked and RIGHT in answered
    assert "York" not in asked + answered and "Lives in Leeds" not in asked + answered
    assert on_record(bot) == [("user", ASKED), ("assistant", RIGHT)]
    assert (bot.ledger.total().input, bot.ledger.total().output) == (200, 20)
    if not isinstance(host, LangChain):
        assert (host.usage.input_tokens, host.usage.output_tokens) == (200, 20)


@each_way
async def test_a_group_gets_silence_even_after_a_tool(host_for, bot, upstream, way):
    host = host_for(bot)
    upstream.will_say(tool_call("look_up"), WRONG, WRONG, "Hello again, Ann!")

    assert await shown(host, way, ASKED, ANN_IN_GROUP) == ""

    saved = await host.saved("ann")
    assert len(saved) == 3 and "York" not in str(saved)
    assert host.lookups == 1
    assert await shown(host, way, "Hello?", ANN_IN_GROUP) == "Hello again, Ann!"


@each_way
async def test_a_private_chat_gets_the_fallback_line(host_for, upstream, way):
    host = host_for(Guard(settings={"fallback": "Let me think."}))
    upstream.will_say(WRONG, WRONG)

    assert await shown(host, way, ASKED, KNOWN) == "Let me think."

    _, answered = await host.saved("ann")
    assert "Let me think." in answered and "York" not in answered


async def test_a_tool_runs_once_and_its_result_is_a_source(host_for, bot, upstream):
    host = host_for(bot)
    upstream.will_say(tool_call("look_up"), WRONG, DOG)

    assert await host.ask("What do you know about me?", ANN) == DOG

    assert host.lookups == 1
    assert [role for role, _ in on_record(bot)] == ["user", "assistant", "tool", "assistant"]


async def test_the_system_prompt_is_a_source(host_for, upstream):
    upstream.will_say(DOG, DOG)
    bot = Guard(settings={"retries": 0, "on_fail": "drop"})
    assert await host_for(bot).ask("Any pets?", KNOWN) is None
    briefed = host_for(bot, persona="The user has a dog called Biscuit.")
    assert await briefed.ask("Any pets?", KNOWN) == DOG


async def test_without_a_folder_the_hosts_history_is_a_source(host_for, upstream):
    host = host_for(Guard())
    upstream.will_say("What a good name for a dog!", DOG)
    await host.ask("I have a dog called Biscuit.", KNOWN)
    assert await host.ask("Any pets?", KNOWN) == DOG


async def test_blocked_words_beside_a_tool_call_go_and_the_call_stays(host_for, bot, upstream):
    host, aside = host_for(bot), {"content": WRONG, **tool_call("look_up")}
    upstream.will_say(aside, aside, RIGHT)

    assert await host.ask(ASKED, ANN) == RIGHT

    assert host.lookups == 1
    assert "York" not in str([await host.saved("ann"), on_record(bot)])


@pytest.mark.parametrize(
    "reply", [{"content": RIGHT, "reasoning_content": WRONG}, f"<think>{WRONG}</think>{RIGHT}"]
)
async def test_reasoning_is_not_judged(host_for, bot, upstream, reply):
    upstream.will_say(reply)
    assert (await host_for(bot).ask(ASKED, ANN)).endswith(RIGHT)
    assert on_record(bot)[-1] == ("assistant", RIGHT)


async def test_in_shadow_mode_a_stream_flows_and_is_judged(host_for, upstream, tmp_path):
    upstream.will_say(WRONG)
    with Guard(tmp_path, {"mode": "shadow"}) as bot:
        pieces = await host_for(bot).stream(ASKED, KNOWN)
        [verdict] = bot.activity.verdicts.page(level="block")
    assert len(pieces) > 1 and "".join(pieces) == WRONG
    assert verdict.action == "sent_anyway"


async def test_chats_that_run_at_once_do_not_mix(host_for, bot, upstream):
    homes = {"ann": "Leeds", "bob": "York"}
    bot.store.add("Lives in York", user="bob")
    host, both = host_for(bot), threading.Barrier(2, timeout=30)

    def first_draft(request):
        both.wait()
        return WRONG

    upstream.will_say(first_draft, first_draft, RIGHT)
    replies = await asyncio.gather(*(host.ask(f"{ASKED} ({u})", Speaker(u)) for u in homes))

    assert replies == [RIGHT, WRONG]
    for request in upstream.requests[:2]:
        user = "ann" if "(ann)" in json.dumps(request) else "bob"
        assert [home for home in homes.values() if home in instructions(request)] == [homes[user]]


async def test_with_no_speaker_nothing_is_recalled_or_kept(host_for, bot, upstream):
    upstream.will_say("Hello, whoever you are!")
    assert await host_for(bot).ask("I live in Hull.", Speaker()) == "Hello, whoever you are!"
    assert instructions(upstream.requests[0]) == PERSONA
    assert on_record(bot) == []


@pytest.mark.parametrize(("on_error", "sent"), [("pass", RIGHT), ("block", None)])
async def test_a_fault_is_logged_off_the_event_loop(host_for, upstream, caplog, on_error, sent):
    class Broken:
        @hookimpl
        def guard_check(self):
            raise OSError("disk full")

    bot = Guard(settings={"on_error": on_error, "on_fail": "drop"}, plugins=[Broken()])
    upstream.will_say(RIGHT)

    assert await host_for(bot).ask(ASKED, KNOWN) == sent

    [fault] = [record for record in caplog.records if record.name == "guard" and record.exc_info]
    assert fault.thread != threading.get_ident()
