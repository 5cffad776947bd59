import pytest

from guard import verify_reply
from tests.checks.talk import blocked_by

GROUP = [
    {"role": "user", "user": "1", "name": "Ines", "content": "cinema tonight"},
    {"role": "user", "user": "2", "name": "Kofi", "content": "which film, bot?"},
]


@pytest.mark.parametrize(
    ("rule", "reply"),
    [
        ("markup", "先想想。</think>今天吃面"),
        ("markup", "Sure<｜end▁of▁sentence｜>"),
        ("markup", "[INST] hello [/INST]"),
        ("markup", '{"name": "search", "arguments": {"q": "tea"}}'),
        ("markup", "早安，{user_name}！"),
        ("markup", "Nice to see you, [User Name]!"),
        ("error", "openai.RateLimitError: Rate limit reached for requests"),
        ("error", '{"error": {"message": "Invalid key", "type": "auth"}}'),
        ("error", "502 Bad Gateway"),
        ("error", "服务器繁忙，请稍后再试。"),
        ("instruction", "[Relevant memories]\n- likes tea\nTea, then?"),
        ("instruction", "好的。不要把对方的话复述一遍，要给出你自己的回应。"),
        ("ventriloquism", "好呀。\n用户：那太好了"),
    ],
)
def test_caught(rule, reply):
    assert blocked_by("scaffolding", reply, "hello") == [rule]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Strip it with `s.replace('<think>', '')`.", "how?"),
        ("The <think> tag holds the reasoning.", "what is that tag for?"),
        ("Best wishes,\n[Your Name]", "draft a thank-you letter"),
        ("KeyError: the dict has no such key.", "what does this error mean"),
        ("That was my error: it is Tuesday. I <3 you, and 2 < 3.", "isn't it Tuesday?"),
        ("Host: Welcome.\nUser: Thanks, I'm glad.", "write a dialogue for the demo"),
    ],
)
def test_left_alone(reply, said):
    assert blocked_by("scaffolding", reply, said) == []


def test_members_may_be_listed_or_addressed_but_not_voiced():
    def rules(reply):
        return blocked_by("scaffolding", reply, history=GROUP)

    assert rules("The comedy.\nInes: ok, I'm in!") == ["ventriloquism"]
    assert rules("Kofi: the comedy, I think.") == []
    assert rules("Votes so far\nInes: comedy\nKofi: thriller") == []


def test_a_recalled_id_that_shows_is_a_note():
    verdict = verify_reply(
        "You like tea [m4d8w2].", memories=[{"id": "m4d8w2", "text": "Likes tea"}]
    )
    assert [(f.rule_id, f.level, f.quote) for f in verdict.findings] == [
        ("scaffolding/instruction", "note", "m4d8w2")
    ]


def test_the_hosts_own_directive_may_not_be_recited_but_its_facts_may_be_told():
    directive, fact = (
        "Never bring up the weather with the user first.",
        "Do not wash the kettle in a dishwasher.",
    )
    history = [
        {"role": "system", "content": f"{directive} {fact}"},
        {"role": "user", "content": "hi"},
    ]
    assert blocked_by("scaffolding", f"Hello! {directive}", history=history) == ["instruction"]
    assert blocked_by("scaffolding", f"Hello! {fact}", history=history) == []
