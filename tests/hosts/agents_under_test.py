"""Each agent framework, set up as its user would, behind one face for the shared tests.

``ask`` and ``stream`` give the reply or its pieces, and ``saved`` the host's own history as JSON.
"""

import json

from openai import AsyncOpenAI

PERSONA = "You are Molly."


class Host:
    def __init__(self, bot, url, persona=PERSONA):
        self.lookups = 0

        def look_up() -> str:
            """Look the user up."""
            self.lookups += 1
            return "The user said: I have a dog called Biscuit."

        self.build(bot, url, persona, look_up)


class LangChain(Host):
    def build(self, bot, url, persona, tool):
        from langchain.agents import create_agent
        from langchain_openai import ChatOpenAI
        from langgraph.checkpoint.memory import InMemorySaver

        from guard_hosts.langchain import GuardMiddleware

        model = ChatOpenAI(model="m", base_url=url, api_key="none", stream_usage=True)
        self.agent = create_agent(
            model,
            [tool],
            system_prompt=persona,
            middleware=[GuardMiddleware(bot)],
            checkpointer=InMemorySaver(),
        )

    def _run(self, text, speaker):
        config = {"configurable": {"thread_id": speaker.user or "nobody"}}
        return {"input": {"messages": [("user", text)]}, "config": config, "context": speaker}

    async def ask(self, text, speaker):
        last = (await self.agent.ainvoke(**self._run(text, speaker)))["messages"][-1]
        return last.text if last.type == "ai" else None

    async def stream(self, text, speaker):
        events = self.agent.astream(**self._run(text, speaker), stream_mode="messages")
        return [m.text async for m, _ in events if m.text and m.type != "tool"]

    async def saved(self, user):
        state = await self.agent.aget_state({"configurable": {"thread_id": user}})
        return [message.model_dump_json() for message in state.values["messages"]]


class AgentsSdk(Host):
    def build(self, bot, url, persona, tool):
        from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, function_tool

        from guard_hosts.openai_agents import GuardedModel

        model = OpenAIChatCompletionsModel("m", AsyncOpenAI(base_url=url, api_key="none"))
        self.agent = Agent(
            name="Molly",
            instructions=persona,
            model=GuardedModel(bot, model),
            model_settings=ModelSettings(include_usage=True),
            tools=[function_tool(tool)],
        )
        self._sessions = {}

    def _options(self, speaker):
        from agents import RunConfig, SQLiteSession

        session = self._sessions.setdefault(speaker.user, SQLiteSession(str(speaker.user)))
        return {"session": session, "run_config": RunConfig(tracing_disabled=True)}

    async def ask(self, text, speaker):
        from agents import Runner

        with speaker.speaking():
            result = await Runner.run(self.agent, text, **self._options(speaker))
        self.usage = result.context_wrapper.usage
        return result.final_output or None

    async def stream(self, text, speaker):
        from agents import Runner

        with speaker.speaking():
            result = Runner.run_streamed(self.agent, text, **self._options(speaker))
        raw = [e.data async for e in result.stream_events() if e.type == "raw_response_event"]
        self.usage = result.context_wrapper.usage
        return [event.delta for event in raw if event.type == "response.output_text.delta"]

    async def saved(self, user):
        return [json.dumps(item) for item in await self._sessions[user].get_items()]


class PydanticAi(Host):
    def build(self, bot, url, persona, tool):
        from pydantic_ai import Agent
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        from guard_hosts.pydantic_ai import GuardCapability

        model = OpenAIChatModel("m", provider=OpenAIProvider(base_url=url, api_key="none"))
        capabilities = [GuardCapability(bot)]
        self.agent = Agent(model, instructions=persona, tools=[tool], capabilities=capabilities)
        self._histories = {}

    async def _run(self, speaker, run):
        from pydantic_ai import RunUsage, capture_run_messages

        from guard_hosts.pydantic_ai import ReplyDropped

        self.usage, history = RunUsage(), self._histories.get(speaker.user)
        with capture_run_messages() as messages:
            try:
                return await run(deps=speaker, message_history=history, usage=self.usage)
            except ReplyDropped:
                return None
            finally:
                self._histories[speaker.user] = messages

    async def ask(self, text, speaker):
        async def run(**options):
            return (await self.agent.run(text, **options)).output

        return await self._run(speaker, run)

    async def stream(self, text, speaker):
        async def run(**options):
            async with self.agent.run_stream(text, **options) as result:
                return [p async for p in result.stream_text(delta=True, debounce_by=None)]

        return await self._run(speaker, run) or []

    async def saved(self, user):
        from pydantic_ai.messages import ModelMessagesTypeAdapter

        dumped = ModelMessagesTypeAdapter.dump_python(self._histories[user], mode="json")
        return [json.dumps(message) for message in dumped if message["parts"]]
