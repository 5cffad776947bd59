"""What only one of the agent frameworks has."""

import asyncio
import subprocess
import sys
from dataclasses import dataclass

import pytest
from pydantic import BaseModel

from guard import Guard, GuardError
from guard_hosts import Speaker
from tests.hosts.agents_under_test import AgentsSdk, LangChain, PydanticAi
from tests.hosts.script import ASKED, RIGHT, WRONG, on_record


class Quotation(BaseModel):
    words: str


QUOTED = Quotation(words=WRONG)


@pytest.mark.parametrize(
    ("module", "host", "extra"),
    [
        ("guard_hosts.langchain", "langchain", "langchain"),
        ("guard_hosts.openai_agents", "agents", "openai-agents"),
        ("guard_hosts.pydantic_ai", "pydantic_ai", "pydantic-ai"),
        ("nonebot_plugin_guard", "nonebot", "nonebot"),
    ],
)
def test_without_its_extra_an_adapter_gives_the_install_command(module, host, extra):
    script = f"import sys; sys.modules[{host!r}] = None; import {module}"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert f'pip install ".[{extra}]"' in ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("host", [LangChain, AgentsSdk, PydanticAi])
def test_a_folder_in_place_of_the_guard_is_refused_at_once(host, upstream):
    with pytest.raises(GuardError, match="bot: should be a Guard, not str"):
        host("data/guard", upstream.url)


def test_langchain_sync_with_a_context_of_the_callers_own(bot, upstream):
    @dataclass
    class Context:
        speaker: Speaker

    upstream.will_say(WRONG, RIGHT)
    events = LangChain(bot, upstream.url).agent.stream(
        {"messages": [("user", ASKED)]},
        {"configurable": {"thread_id": 7}},
        context=Context(Speaker("ann")),
        stream_mode="messages",
    )
    assert [message.text for message, _ in events] == [RIGHT]
    assert list(map(str, bot.activity.messages.chats())) == ["user:ann#7"]


def test_langchain_events_show_no_draft_once_the_tag_is_excluded(bot, upstream):
    async def events():
        stream = LangChain(bot, upstream.url).agent.astream_events(
            {"messages": [("user", ASKED)]},
            {"configurable": {"thread_id": "t"}},
            context=Speaker("ann"),
            exclude_tags=["nostream"],
        )
        return repr([event async for event in stream])

    upstream.will_say(WRONG, RIGHT)
    shown = asyncio.run(events())
    assert RIGHT in shown and "York" not in shown


def test_langchain_structured_output_is_not_speech(bot, upstream):
    from langchain.agents import create_agent
    from langchain.agents.structured_output import ProviderStrategy
    from langchain_openai import ChatOpenAI

    from guard_hosts.langchain import GuardMiddleware

    model = ChatOpenAI(model="m", base_url=upstream.url, api_key="none")
    strategy = ProviderStrategy(Quotation)
    agent = create_agent(model, middleware=[GuardMiddleware(bot)], response_format=strategy)
    upstream.will_say(QUOTED.model_dump_json())
    result = agent.invoke({"messages": [("user", ASKED)]}, context=Speaker("ann"))
    assert result["structured_response"] == QUOTED


def test_agents_sdk_looks_a_models_name_up_on_first_use(bot, upstream, monkeypatch):
    from guard_hosts.openai_agents import GuardedModel

    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    model = GuardedModel(bot, "openai/scripted")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("OPENAI_BASE_URL", upstream.url)
    assert model.model == "scripted"


def test_agents_sdk_structured_output_is_not_speech(bot, upstream):
    host = AgentsSdk(bot, upstream.url)
    host.agent.output_type = Quotation
    upstream.will_say(QUOTED.model_dump_json())
    assert asyncio.run(host.ask(ASKED, Speaker("ann"))) == QUOTED


def test_pydantic_ai_structured_output_is_not_speech(bot, upstream):
    from pydantic_ai import PromptedOutput

    agent = PydanticAi(bot, upstream.url).agent
    upstream.will_say(QUOTED.model_dump_json())
    run = agent.run(ASKED, deps=Speaker("ann"), output_type=PromptedOutput(Quotation))
    assert asyncio.run(run).output == QUOTED


def test_pydantic_ai_events_show_no_draft(bot, upstream):
    async def events():
        agent = PydanticAi(bot, upstream.url).agent
        async with agent.run_stream_events(ASKED, deps=Speaker("ann")) as stream:
            return repr([event async for event in stream])

    upstream.will_say(WRONG, RIGHT)
    shown = asyncio.run(events())
    assert RIGHT in shown and "York" not in shown


def test_agents_sdk_with_history_on_the_server_reads_the_stored_one(tmp_path):
    from agents import Agent, RunConfig, Runner
    from agents.testing import ScriptedModel, assistant_message

    from guard_hosts.openai_agents import GuardedModel

    lines = ["What a good name for a dog!", "You told me you have a dog called Biscuit."]

    async def talk(bot):
        model = GuardedModel(bot, ScriptedModel([[assistant_message(line)] for line in lines]))
        agent, config = Agent(name="Molly", model=model), RunConfig(tracing_disabled=True)
        with Speaker("ann").speaking():
            await Runner.run(agent, "I have a dog called Biscuit.", run_config=config)
            await Runner.run(agent, "Any pets?", previous_response_id="resp_1", run_config=config)

    with Guard(tmp_path, {"learning": {"self_statements": False}}) as bot:
        asyncio.run(talk(bot))
        assert [text for role, text in on_record(bot) if role == "assistant"] == lines
