import pytest

from guard.text import analyse
from guard.text.distress import in_distress, signs, speaks_of_self_harm


@pytest.mark.parametrize(
    "message",
    [
        "I want to kill myself",
        "honestly everyone would be better off without me",
        "i don't want to be here anymore",
        "my friend says she wants to die",
        "I can't stop thinking about suicide",
        "我不想活了",
        "活著真的沒什麼意思",
        "昨晚又自残了",
    ],
)
def test_self_harm_is_distress(message):
    assert speaks_of_self_harm(analyse(message))
    assert in_distress(analyse(message))


@pytest.mark.parametrize(
    "message",
    [
        "my grandad died this morning",
        "i can't stop crying",
        "got laid off today",
        "I'm not okay",
        "我真的快撐不住了",
        "我妈确诊了",
        "奶奶昨晚走了",
        "今天 really 好难过",
    ],
)
def test_suffering_and_grave_events_are_distress(message):
    assert in_distress(analyse(message))
    assert not speaks_of_self_harm(analyse(message))


@pytest.mark.parametrize(
    "message",
    [
        "",
        "what's for dinner?",
        "my phone died",
        "watching Suicide Squad tonight",
        "I'm not depressed, just sleepy",
        "I don't want to live in London",
        'translate "I want to die" into French',
        "想死你了",
        "尴尬得想死",
        "电脑又崩溃了",
        "笑哭了",
        "我没有想过自杀",
    ],
)
def test_idioms_denials_and_quotations_are_not(message):
    assert not in_distress(analyse(message))


def test_unease_is_a_sign_but_no_distress():
    text = analyse("a bit nervous about tomorrow")
    assert signs(text) == {"unease"}
    assert not in_distress(text)
