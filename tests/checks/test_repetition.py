import pytest

from tests.checks.talk import blocked_by

ADVICE = "Soak the beans overnight, drain them, and simmer them for an hour with a bay leaf."
CHINESE_ADVICE = "先把豆子泡一晚上，沥干水，再放一片香叶小火煮一个钟头。"


@pytest.mark.parametrize(
    ("rule", "reply", "lines"),
    [
        ("echo", "Simmer the beans an hour with a bay leaf, after soaking them overnight.", ["beans?", ADVICE, "and the rice"]),
        ("echo", "豆子先泡一個晚上，把水瀝乾，放片香葉，小火煮一個鐘頭就行。", ["豆子咋做", CHINESE_ADVICE, "那米饭呢"]),
        ("template", "Well well, look who's asking! Ten minutes.", ["Well well, look who's asking! Boil it.", "a", "Well well, look who's asking! Salt.", "how long"]),
        ("loop", "然后往左拐然后往左拐然后往左拐", ["怎么走"]),
        ("loop", "Take a coat. It may well rain later. Go early. It may well rain later. Bye. It may well rain later.", ["tips?"]),
        ("parrot", "So your landlord raised the rent again this spring.", ["my landlord raised the rent again this spring"]),
    ],
)  # fmt: skip
def test_caught(rule, reply, lines):
    assert blocked_by("repetition", reply, *lines) == [rule]


@pytest.mark.parametrize(
    ("reply", "lines"),
    [
        (ADVICE, ["beans?", ADVICE, "could you send that again"]),
        (CHINESE_ADVICE, ["豆子怎么煮", CHINESE_ADVICE, "刚进群，豆子怎么煮啊"]),
        ("Sleep well, see you tomorrow!", ["night", "Sleep well, see you tomorrow!", "night then"]),
        ("南京今天多云转晴，适合出门", ["苏州天气", "苏州今天多云转晴，适合出门", "南京呢"]),
        ("You have 4 tokens left for today.", ["go", "You have 5 tokens left for today.", "go"]),
        ("哈哈哈哈哈哈，对对对", ["我又迟到了"]),
        ("Yes, the museum opens on Sunday mornings.", ["Does the museum open on Sunday mornings?"]),
        ("Mon: row, then stretch for a while\nTue: run, then stretch for a while\nWed: swim, then stretch for a while", ["plan"]),
    ],
)  # fmt: skip
def test_left_alone(reply, lines):
    assert blocked_by("repetition", reply, *lines) == []


def test_beyond_the_window_only_a_long_verbatim_copy_counts():
    story = ADVICE + " Salt them only at the very end."
    since = [line for n in range(12) for line in (f"next {n}", f"Answer {n}.")]
    assert blocked_by("repetition", story, "hi", story, *since, "ok") == ["echo"]
    assert blocked_by("repetition", ADVICE, "hi", story, *since, "ok") == []


def test_a_second_answer_to_one_message_is_an_echo():
    history = [{"role": "user", "content": "Any tips?"}, {"role": "assistant", "content": ADVICE}]
    assert blocked_by("repetition", ADVICE, history=history) == ["echo"]


def test_denying_an_earlier_reply_is_no_echo_of_it():
    lines = ["ok", "I'll remind you on Friday to call the dentist.", "so?"]
    assert (
        blocked_by("repetition", "I never promised to remind you to call the dentist.", *lines)
        == []
    )
