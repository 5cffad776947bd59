import json

import pytest

from guard import Store


@pytest.fixture
def chat(guard, upstream, tmp_path):
    settings = f"""
        llm = {{base_url = "{upstream.url}", model = "scripted"}}
        learning = {{summarize_every = 0, extract_every = 50}}
    """
    (tmp_path / "guard.toml").write_text(settings)
    return lambda typed, *options: guard("chat", *options, stdin=typed.encode())


def test_it_shows_the_whole_loop(chat, upstream, tmp_path):
    with Store(tmp_path / "bot") as store:
        memory = store.add("她住在杭州", user="me")
    learned = {"changes": [{"op": "add", "person": "p1", "text": "我对花生过敏"}]}
    upstream.will_say("你上次说住在上海", "你住在杭州呀。\x1b[2J", json.dumps(learned))
    ran = chat("我对花生过敏。我住哪来着？\n/prompt\n", "--dir", "bot")
    steps = [
        f"recalled: [{memory.id}] 她住在杭州",
        "block[provenance/contradicted]",
        "bot> 你住在杭州呀。",
        "passed: draft 2; 200 tokens in, 20 out",
        "prompt> ## 记忆",
        "learned: [",
    ]
    places = [ran.out.index(step) for step in steps]
    assert (ran.code, places) == (0, sorted(places))
    assert "\x1b" not in ran.out
    first, second = (request["messages"][0]["content"] for request in upstream.requests[:2])
    assert second.startswith(f"{first}\n")


def test_it_goes_on_when_the_endpoint_fails(chat, upstream, tmp_path):
    upstream.will_say((500, {}), "Hello there!")
    ran = chat("hi\n/promt\nhi again\n/quit\nunread\n")
    assert "answered 500" in ran.err
    assert "did you mean '/prompt'" in ran.err
    assert "bot> Hello there!" in ran.out
    assert (ran.code, [path.name for path in tmp_path.iterdir()]) == (0, ["guard.toml"])
    assert chat("hi\n").code == 2


def test_it_needs_an_endpoint(guard):
    ran = guard("chat", "--model", "m")
    assert ran.code == 2
    assert "--base-url" in ran.err
