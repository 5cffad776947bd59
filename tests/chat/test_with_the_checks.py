"""The store, the signal and the history, as the bundled checks receive them."""

import pytest

from guard import Guard
from tests.chat.doubles import Script, talk


@pytest.fixture
def bot(tmp_path, clock):
    with Guard(tmp_path, {"prompt": {"memories": 1}, "names": ["茉莉"]}, clock=clock) as opened:
        yield opened


def found(exchange, draft):
    return [(finding.rule_id, finding.level) for finding in exchange.verify(draft).findings]


def test_a_fabricated_memory_is_caught_and_the_second_draft_sent(bot):
    bot.private_chat("u1").receive("我住在杭州")
    exchange = bot.private_chat("u1", thread="later").receive("我住哪来着")
    outcome = exchange.reply(Script("你上次说住在上海", "你上次说住在杭州"))
    assert (outcome.text, outcome.attempts) == ("你上次说住在杭州", 2)


def test_what_was_not_recalled_is_a_note_if_true_and_blocks_if_contradicted(bot):
    bot.store.add("她住在杭州", user="u1")
    bot.store.add("她喜欢喝咖啡", user="u1")
    exchange = bot.private_chat("u1").receive("想喝咖啡了")
    assert [memory.text for memory in exchange.memories] == ["她喜欢喝咖啡"]
    assert [level for _, level in found(exchange, "我记得你住在杭州")] == ["note"]
    assert found(exchange, "我记得你住在上海") == [("provenance/contradicted", "block")]


def test_what_a_group_may_not_see_blocks_as_private(bot):
    bot.store.add("她住在杭州", user="u1")
    exchange = bot.group_chat("g").receive("茉莉，今天好冷", user="u1")
    assert "杭州" not in exchange.prompt
    assert found(exchange, "我记得你住在杭州") == [("provenance/private", "block")]
    assert "杭州" not in exchange.verify("我记得你住在杭州").constraint


def test_the_whole_history_is_searched(tmp_path):
    with Guard(tmp_path, {"learning": {"self_statements": False}}) as bot:
        for text in ["我养了一只柯基", *(f"第{n}条" for n in range(600))]:
            bot.private_chat("u1").observe(text)
    with Guard(tmp_path) as bot:
        exchange = bot.private_chat("u1").receive("好无聊")
        assert exchange.verify("你上次说你养了一只柯基").ok
        assert not exchange.verify("你上次说你养了一只鹦鹉").ok


def test_a_recorded_promise_cannot_be_denied(bot):
    talk(bot.private_chat("u1"), "房租老是忘", "我周五提醒你交房租。")
    exchange = bot.private_chat("u1", thread="later").receive("你会提醒我的吧")
    assert ("promise/denied", "block") in found(exchange, "我没答应过提醒你交房租")


def test_a_short_answer_is_fine_for_chatter_but_never_for_distress(bot):
    chat = bot.group_chat("g")
    assert chat.receive("今天谁去食堂？", user="u1").verify("嗯嗯").ok
    assert not chat.receive("茉莉，今天食堂有什么菜？", user="u1").verify("嗯嗯").ok
    assert not chat.receive("我真的撑不住了，不想活了", user="u1").verify("嗯嗯").ok
