import asyncio
import inspect

import pytest

from guard import Draft, Guard, GuardError
from guard_hosts import Speaker, guarded
from tests.hosts.script import ASKED, RIGHT, WRONG, on_record

ANN = Speaker("ann")
KNOWN = Speaker("ann", memories=["Lives in Leeds"])


class Model:
    """One script as each kind of function, with the way to get the whole reply out of it."""

    def __init__(self, *drafts):
        self.drafts, self.told = iter(drafts), []

    def plain(self, message, instructions):
        self.told.append(instructions)
        return next(self.drafts)

    async def coroutine(self, message, instructions):
        return self.plain(message, instructions)

    def generator(self, message, instructions):
        yield from self.plain(message, instructions)

    async def async_generator(self, message, instructions):
        for piece in self.plain(message, instructions):
            yield piece


async def drained(stream):
    return "".join([piece async for piece in stream])


READ = {
    "plain": lambda reply: reply or "",
    "coroutine": lambda reply: asyncio.run(reply) or "",
    "generator": "".join,
    "async_generator": lambda reply: asyncio.run(drained(reply)),
}
each_kind = pytest.mark.parametrize("kind", READ)


@each_kind
def test_a_made_up_memory_is_caught_and_leaves_no_trace(bot, kind):
    model = Model(WRONG, RIGHT)
    assert READ[kind](guarded(bot)(getattr(model, kind))(ASKED, speaker=ANN)) == RIGHT
    first, second = model.told
    assert "Lives in Leeds" in first and "York" not in first and "York" in second
    assert on_record(bot) == [("user", ASKED), ("assistant", RIGHT)]


@each_kind
def test_a_group_gets_silence(bot, kind):
    reply = guarded(bot)(getattr(Model(WRONG, WRONG), kind))
    with Speaker("ann", group="club").speaking():
        assert READ[kind](reply(ASKED)) == ""
    assert on_record(bot) == [("user", ASKED)]


@pytest.mark.parametrize(
    ("draft", "line"), [(WRONG, "Hm."), (["Well…", WRONG], ["Hm."]), (Draft(WRONG), Draft("Hm."))]
)
def test_the_fallback_line_has_the_drafts_shape(draft, line):
    reply = guarded(Guard(settings={"fallback": "Hm."}))(Model(draft, draft).plain)
    assert reply(ASKED, speaker=KNOWN) == line


def test_in_shadow_mode_a_stream_flows(tmp_path):
    with Guard(tmp_path, {"mode": "shadow"}) as bot:
        stream = guarded(bot)(Model(WRONG).generator)(ASKED, speaker=KNOWN)
        assert next(stream) == WRONG[0] and not bot.activity.verdicts.page()
        assert "".join(stream) == WRONG[1:] and bot.activity.verdicts.page(level="block")


def test_a_tool_turn_with_a_list_of_messages(bot):
    call = {"id": "1", "function": {"name": "look_up", "arguments": "{}"}}
    calling = Draft(None, usage={"prompt_tokens": 7, "completion_tokens": 1}, tool_calls=[call])
    answer = f"<think>{WRONG}</think>You told me you have a dog called Biscuit."
    reply = guarded(bot)(Model(calling, answer).plain)
    messages = [{"role": "user", "content": "Any pets?"}]

    assert reply(messages, speaker=ANN) is calling
    messages.append({"role": "assistant", "tool_calls": [call]})
    messages.append({"role": "tool", "content": "The user has a dog called Biscuit."})
    assert reply(messages, speaker=ANN) == answer

    assert [role for role, _ in on_record(bot)] == ["user", "assistant", "tool", "assistant"]
    assert bot.ledger.total().input == 7


def test_the_system_prompt_is_a_source_and_other_arguments_go_through():
    @guarded(Guard(), system="The user has a dog called Biscuit.")
    async def reply(message, instructions, pet, *, name):
        return f"You told me you have a {pet} called {name}."

    assert inspect.iscoroutinefunction(reply)
    assert "Biscuit" in asyncio.run(reply("Any pets?", "dog", name="Biscuit", speaker=KNOWN))


def test_mistakes_are_named():
    with pytest.raises(GuardError, match=r"should take \(message, instructions\)"):
        guarded(Guard())(lambda message: RIGHT)
    with pytest.raises(GuardError, match="speaker: should be a Speaker, not str"):
        guarded(Guard())(Model(RIGHT).plain)(ASKED, speaker="ann")
    with pytest.raises(GuardError, match="not dict"):
        guarded(Guard())(Model({"content": RIGHT}).plain)(ASKED)
