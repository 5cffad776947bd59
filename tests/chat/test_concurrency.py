import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from guard import GuardError
from guard.plugin import hookimpl
from tests.chat.doubles import Script, stored

LONG = "The harbour lights come on at seven, and the ferry leaves a little after that."
QUESTIONS = ["When is the ferry?", "My cat is asleep", "Who likes jazz?", "I baked bread"]


def open_exchanges(chat, count):
    return [chat.receive(text, user=text, to_me=True) for text in QUESTIONS[:count]]


def test_a_reply_that_is_under_way_counts_as_said(either):
    first, second = open_exchanges(either("repetition").group_chat("g"), 2)
    assert first.verify(LONG).ok
    assert [finding.rule for finding in second.verify(LONG).findings] == ["echo"]
    first.sent(LONG)
    assert not second.verify(LONG).ok


def test_a_draft_that_was_given_up_does_not(either):
    first, second = open_exchanges(either("repetition").group_chat("g"), 2)
    first.verify(f"BAD {LONG}")
    assert second.verify(LONG).ok
    second.sent(None)
    assert first.verify(LONG).ok


def test_another_groups_reply_does_not(either):
    bot = either("repetition")
    [first], [second] = (open_exchanges(bot.group_chat(group), 1) for group in "gh")
    assert first.verify(LONG).ok
    assert second.verify(LONG).ok


def test_of_equal_replies_written_at_once_one_goes_out(either):
    exchanges = open_exchanges(either("repetition", retries=0).group_chat("g"), 4)
    together = threading.Barrier(4)

    def draft(attempt):
        together.wait()
        return LONG

    with ThreadPoolExecutor(4) as pool:
        actions = sorted(pool.map(lambda exchange: exchange.reply(draft).action, exchanges))
    assert actions == ["dropped", "dropped", "dropped", "passed"]


def test_async_chats_run_at_once_and_do_not_mix(make):
    bot = make()

    async def converse(person):
        script = Script(f"BAD {person}", f"to {person}")

        async def draft(attempt):
            await asyncio.sleep(0)
            return script(attempt)

        exchange = await bot.private_chat(person).areceive(f"from {person}")
        return (await exchange.areply(draft)).attempts

    async def main():
        return await asyncio.gather(*map(converse, range(12)))

    assert asyncio.run(main()) == [2] * 12
    for person in range(12):
        texts = [text for _, text in stored(bot, bot.private_chat(person))]
        assert texts == [f"from {person}", f"to {person}"]


def test_neither_plugin_nor_plain_callback_runs_on_the_event_loop(make):
    threads = []

    class Observer:
        @hookimpl
        def guard_verdict(self):
            threads.append(threading.current_thread())

    def draft(attempt):
        threads.append(threading.current_thread())
        return "Hello."

    async def main():
        async with make(plugins=[Observer()]) as bot:
            exchange = await bot.private_chat("u1").aresume([{"role": "user", "content": "hi"}])
            await exchange.areply(draft)
            outcome = await exchange.areply(lambda _: asyncio.sleep(0, "Again."))
            assert (outcome.text, await bot.aflush()) == ("Again.", True)
            await bot.aforget(user="u1")

    asyncio.run(main())
    assert len(threads) == 3
    assert threading.main_thread() not in threads


def test_an_async_callback_needs_areply(make):
    with pytest.raises(GuardError, match="areply"):
        make().private_chat("u1").receive("hi").reply(lambda _: asyncio.sleep(0, "Hello."))
