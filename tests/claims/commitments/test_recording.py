from datetime import UTC, datetime

import pytest

from guard.claims.commitments import cancels, new_commitments

MONDAY = datetime(2025, 3, 3, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("speaker", "message", "by", "due"),
    [
        ("assistant", "好的，明早八点提醒你带医保卡。", "assistant", "03-04 08:00"),
        ("assistant", "我周五会把书单整理给你", "assistant", "03-07 23:59"),
        ("assistant", "半小时后我叫你起来活动", "assistant", "03-03 09:30"),
        ("assistant", "那就说好了，周六晚上八点一起练口语", "both", "03-08 20:00"),
        (
            "assistant",
            "Sure! I'll remind you about the rent on Friday.",
            "assistant",
            "03-07 23:59",
        ),
        ("assistant", "I'll check in tomorrow at 6 pm.", "assistant", "03-04 18:00"),
        ("assistant", "I'll quiz you on verbs every evening.", "assistant", None),
        ("user", "我保证今晚十一点前睡觉", "user", "03-03 23:00"),
        ("user", "我明天一定把简历改完", "user", "03-04 23:59"),
        ("user", "我答应你，再也不熬夜了", "user", None),
        ("user", "I promise I'll call my mum tomorrow", "user", "03-04 23:59"),
        ("user", "ok, I'll send the invoice by Wednesday", "user", "03-05 23:59"),
        ("user", "I promise not to smoke", "user", None),
    ],
)
def test_a_plain_commitment_is_recorded(speaker, message, by, due):
    (made,) = new_commitments(message, speaker=speaker, at=MONDAY)
    assert (made.by, made.due and f"{made.due:%m-%d %H:%M}") == (by, due)
    assert message[slice(*made.span)] == made.text


def test_only_the_commitment_is_kept_and_without_a_time_nothing_is_due():
    message = "Oh no, poor you. Okay, I'll remind you about the vet on Friday. Rest up!"
    (made,) = new_commitments(message, speaker="assistant", at=None)
    assert (made.text, made.due) == ("I'll remind you about the vet on Friday", None)


@pytest.mark.parametrize("speaker", ["assistant", "user"])
@pytest.mark.parametrize(
    "message",
    """I'll explain how it works.|I'll be in Paris tomorrow.|Maybe I'll go running tomorrow.
    |Shall I remind you tomorrow?|If you like, I'll remind you about it tomorrow.|I'll always listen.
    |She said "I'll pay the rent tomorrow".|I don't think I'll go swimming tomorrow.|I promise it gets easier.
    |You promised, so I'll ask about the essay tomorrow.|I'll talk to you tomorrow!|I'll turn thirty on Friday.
    |I will not go running tomorrow.|I'll need a coat tomorrow.|I swear I'll scream.|I'll miss the bus tomorrow.
    |我会一直陪着你|我明天可能会去跑步|要不要我明天提醒你交房租？|我明天不会去跑步|他说明天一定还钱
    |我明天有个会|我会弹钢琴|明天记得提醒你妈妈吃药|我保证这家店很好吃|我今天学会了游泳|昨天晚上提醒你吃药了
    |明天让同事帮你带饭|我发誓我没偷吃|我周末一般会去爬山|我明天肯定起不来|我明天要开会
    |今天我去了一场演唱会|我以后会试着少生气|No hard feelings, I promise.|I'll read it once I find it.""".split(
        "|"
    ),
)
def test_what_is_no_plain_commitment_is_not_recorded(message, speaker):
    assert new_commitments(message.strip(), speaker=speaker, at=MONDAY) == []


RENT, FEE = "I'll remind you about the rent on Friday", "周五提醒你交房租"


@pytest.mark.parametrize(
    ("message", "promise"),
    [
        ("Cancel the rent reminder please", RENT),
        ("no need to remind me about the rent", RENT),
        ("Can you scrap the rent reminder?", RENT),
        ("Okay, I won't remind you about the rent any more.", RENT),
        ("不用提醒我交房租了", FEE),
        ("房租那个提醒取消吧", FEE),
        ("交房租的事，算了吧", FEE),
    ],
)
def test_a_plain_cancellation(message, promise):
    assert cancels(message, promise)


@pytest.mark.parametrize(
    ("message", "promise"),
    [
        ("Don't forget the rent reminder", RENT),
        ("Don't cancel the rent reminder", RENT),
        ("Cancel the dentist reminder", RENT),
        ("Cancel that", RENT),
        ("Should I cancel the rent reminder?", RENT),
        ("Cancel the Monday rent reminder", RENT),
        ("Cancel the gym membership", "I'll remind you to cancel the gym membership"),
        ("No need to remind me about the pills today", "I'll remind you about the pills every day"),
        ("别取消房租提醒", FEE),
        ("不用提醒我交电费了", FEE),
        ("房租提醒要不要取消？", FEE),
        ("如果我交了房租就不用提醒了", FEE),
        ("房租我算了一下", FEE),
        ("航班取消了", "明天提醒你航班值机"),
    ],
)
def test_what_is_no_plain_cancellation(message, promise):
    assert not cancels(message, promise)
