from datetime import UTC, datetime, timedelta

import pytest

from guard import GuardError, score_signal

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
NAMES = ["茉莉", "小美", "Molly", "10001"]


def bot_said(text, seconds_ago):
    at = NOW - timedelta(seconds=seconds_ago)
    return {"role": "assistant", "content": text, "at": at, "id": "b1"}


def score(message, *history, **options):
    return score_signal(message, names=NAMES, history=list(history), now=NOW, **options)


@pytest.mark.parametrize(
    "message",
    [
        "茉莉在吗",
        "问问茉莉吧",
        "小美好厉害",
        "@茉莉 你好",
        "@小红 茉莉说的对吗",
        "hey MOLLY!",
        "what's Molly's view?",
        "ｍｏｌｌｙ在吗",
        "[CQ:at,qq=10001] hi",
        {"role": "user", "content": "hi", "mentions": [2, 10001]},
        {"role": "user", "content": "why?", "reply_to": "b1"},
    ],
)
def test_called(message):
    signal = score(message, bot_said("Hello.", 9000))
    assert (signal.tier, signal.score, signal.speak) == ("called", 1.0, True)
    assert signal.reasons


@pytest.mark.parametrize(
    "message",
    [
        "茉莉花开了",
        "来杯茉莉花茶",
        "他说“茉莉快来”就走了",
        "don't mollycoddle him",
        'the song "Molly Malone" is on',
        "run `molly --help`",
        "[图片:茉莉]",
        "write to ann@example.org",
        "@全体成员 开会",
        "it costs 100012",
    ],
)
def test_no_call(message):
    signal = score(message)
    assert (signal.tier, signal.score, signal.speak) == ("chatter", 0.01, False)


@pytest.mark.parametrize(
    "message",
    [
        "@小红 火锅去不去",
        "[CQ:at,qq=2] 火锅",
        {"role": "user", "content": "火锅", "mentions": ["2"]},
        {"role": "user", "content": "火锅", "user": "1", "reply_to": "m1"},
    ],
)
def test_an_at_to_someone_else_vetoes_the_lower_tiers(message):
    other = {"role": "user", "user": "2", "content": "吃啥", "id": "m1"}
    signal = score(message, other, bot_said("我推荐火锅", 5), settings={"speak_from": 0})
    assert (signal.tier, signal.score, signal.speak) == ("other_addressee", 0, False)


@pytest.mark.parametrize(
    ("reply", "seconds_ago", "message", "tier"),
    [
        ("我推荐那家火锅", 100, "火锅会不会太辣", "about_me"),
        ("Try the noodles there.", 100, "is a noodle bar open?", "about_me"),
        ("我推荐那家火锅", 601, "火锅会不会太辣", "chatter"),
        ("I think that would be good.", 100, "I think it would be a good day", "chatter"),
        ("这个问题我觉得有点难", 100, "我觉得这个问题不大", "chatter"),
        (
            "Try the noodles.",
            100,
            "my landlord spilt noodles on the sofa and the carpet",
            "chatter",
        ),
        ("好呀", 45, "哈哈" * 12, "continuing"),
        ("好呀", 46, "哈哈", "chatter"),
        ("好呀", 5, "哈" * 25, "chatter"),
        ("好呀", 5, "[图片][表情]", "chatter"),
        ("好呀", 5, "[CQ:image,file=0123456789abcdef0123456789.png]哈哈", "continuing"),
    ],
)
def test_the_lower_tiers(reply, seconds_ago, message, tier):
    signal = score(message, bot_said(reply, seconds_ago))
    assert (signal.tier, signal.speak) == (tier, tier == "about_me")


def test_the_threshold_can_be_moved():
    assert score("哈哈", bot_said("好呀", 5), settings={"speak_from": 0.2}).speak


def test_a_cooldown_outweighs_a_flood_of_calls():
    replies = [bot_said("在", 50), bot_said("在呢", 5)]
    quiet = score("@茉莉", *replies, settings={"cooldown": 60, "burst": 2})
    assert (quiet.tier, quiet.speak) == ("called", False)
    assert "cooling down" in quiet.reasons[-1]
    assert score("@茉莉", *replies, settings={"cooldown": 30, "burst": 2}).speak
    assert score("@茉莉", *replies).speak
    assert score("@茉莉 我撑不住了，不想活了", *replies, settings={"cooldown": 60}).speak


def test_bad_input_is_named():
    with pytest.raises(GuardError, match="names: "):
        score_signal("hi", names="Molly")
    with pytest.raises(GuardError, match="did you mean 'cooldown'"):
        score_signal("hi", settings={"cooldwn": 1})
