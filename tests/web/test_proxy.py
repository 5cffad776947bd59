import json
import threading

import openai
import pytest

from guard.web.proxy import routes
from tests.loopback import tool_call

MESSAGES = [
    {"role": "system", "content": "You are Molly. The user lives in Leeds."},
    {"role": "user", "content": "So cold today"},
]
WRONG, RIGHT = "You told me you live in York, so wrap up.", "Wrap up warm, then."
each_way = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture
def proxy(serve, upstream):
    def start(settings=None, key="client-key", **options):
        api = serve(settings, upstream=upstream.url, **options)
        client = openai.OpenAI(base_url=f"{api.base_url}/v1", api_key=key)
        client.bot, client.api = api.bot, api
        return client

    return start


def ask(client, stream, **more):
    """The text of each choice, and the verdict's header."""
    raw = client.chat.completions.with_raw_response.create(
        model="m", messages=MESSAGES, stream=stream, **more
    )
    if not stream:
        return [c.message.content for c in raw.parse().choices], raw.headers["x-guard-verdict"]
    texts = {}
    for chunk in raw.parse():
        texts[chunk.choices[0].index] = texts.get(chunk.choices[0].index, "") + (
            chunk.choices[0].delta.content or ""
        )
    return list(texts.values()), raw.headers["x-guard-verdict"]


def booked(client):
    return {total.purpose: total.input for total in client.bot.ledger.totals()}


@each_way
def test_a_fabrication_is_written_again_under_the_constraint(proxy, upstream, stream):
    client = proxy()
    upstream.will_say(WRONG, RIGHT)
    texts, header = ask(client, stream, extra_body={"top_k": 3})
    assert texts == [RIGHT]
    assert json.loads(header) == [{"action": "passed", "ok": True, "attempts": 2, "findings": {}}]
    first, second = upstream.requests
    assert (first["messages"], first["top_k"], second["top_k"]) == (MESSAGES, 3, 3)
    assert "York" in second["messages"][0]["content"]
    assert booked(client) == {"chat": 100, "verify": 100}
    assert len(client.bot.activity.verdicts.page(level="block")) == 1


@each_way
def test_each_choice_is_judged(proxy, upstream, stream):
    upstream.will_say([RIGHT, WRONG], "Soup weather.")
    assert ask(proxy(), stream, n=2)[0] == [RIGHT, "Soup weather."]
    assert "n" not in upstream.requests[1]


@each_way
def test_the_fallback_and_the_drop(proxy, upstream, stream):
    upstream.will_say(*[WRONG] * 4)
    assert ask(proxy({"fallback": "Let me think."}), stream)[0] == ["Let me think."]
    with pytest.raises(openai.UnprocessableEntityError) as raised:
        ask(proxy({"on_fail": "drop"}), stream)
    assert (raised.value.code, len(upstream.requests)) == ("reply_blocked", 4)


def test_tool_calls_reasoning_and_unknown_fields_pass_untouched(proxy, upstream):
    client = proxy()
    thinking = {"content": f"<think>{WRONG}</think>{RIGHT}", "reasoning_content": WRONG, "odd": 1}
    for message in (tool_call("weather", city="Leeds"), thinking):
        upstream.will_say(message)
        answer = client.chat.completions.create(model="m", messages=MESSAGES).to_dict()
        assert answer["choices"][0]["message"] == {"role": "assistant", "content": None, **message}
    assert [model.id for model in client.models.list()] == ["scripted"]


def test_a_tool_call_outlives_the_blocked_words_beside_it(proxy, upstream):
    upstream.will_say(*[{"content": WRONG, **tool_call("weather", city="Leeds")}] * 2)
    options = {"stream": True, "stream_options": {"include_usage": True}}
    said, usage = proxy().chat.completions.create(model="m", messages=MESSAGES, **options)
    delta = said.choices[0].delta
    assert (delta.content, delta.tool_calls[0].function.arguments) == (None, '{"city": "Leeds"}')
    assert usage.usage.total_tokens == 220


@each_way
def test_upstream_errors_pass_through_without_the_key(proxy, upstream, stream, caplog):
    client = proxy(
        key="a-token-of-some-length", token="a-token-of-some-length", upstream_key="sk-secret"
    )
    upstream.will_say((401, {"error": {"message": "Bad key sk-secret", "code": "invalid_api_key"}}))
    with pytest.raises(openai.AuthenticationError) as raised:
        ask(client, stream)
    assert raised.value.body == {"message": "Bad key [key]", "code": "invalid_api_key"}
    assert upstream.headers[0].get_all("authorization") == ["Bearer sk-secret"]
    assert "sk-secret" not in caplog.text


def test_the_clients_key_goes_upstream_but_our_token_never(proxy, upstream):
    proxy().models.list()
    proxy(key="a-token-of-some-length", token="a-token-of-some-length").models.list()
    assert [headers["authorization"] for headers in upstream.headers] == ["Bearer client-key", None]


@pytest.mark.parametrize("fails", [False, True])
def test_a_held_stream_is_kept_alive(proxy, upstream, monkeypatch, fails):
    monkeypatch.setattr(routes, "KEEP_ALIVE_SECONDS", 0.02)
    heard = threading.Event()
    last = (500, {"error": {"message": "down"}}) if fails else RIGHT
    upstream.will_say(WRONG, lambda request: heard.wait(20) and last)
    request = {"model": "m", "messages": MESSAGES, "stream": True}
    with proxy().api.stream("POST", "/v1/chat/completions", json=request) as response:
        lines = response.iter_lines()
        assert next(lines) == ": keep-alive"
        heard.set()
        rest = "\n".join(lines)
    assert "York" not in rest
    assert (
        '{"error": {"message": "down"}}' if fails else ': x-guard-verdict [{"action":"passed"'
    ) in rest


def test_in_shadow_mode_the_stream_flows_and_the_verdict_is_kept(proxy, upstream):
    client = proxy({"mode": "shadow"})
    upstream.will_say(WRONG)
    assert ask(client, True) == ([WRONG], "pending")
    assert [stored.shadow for stored in client.bot.activity.verdicts.page(level="block")] == [True]
    assert booked(client) == {"chat": 100}


def test_only_a_named_user_has_a_memory(proxy, upstream):
    client = proxy()
    upstream.will_say(*["Noted, thank you for telling me."] * 3)
    told = [{"role": "user", "content": "I'm allergic to peanuts"}]
    client.chat.completions.create(model="m", messages=told)
    assert client.bot.store.count() == 0
    client.bot.store.add("Keeps bees", user="小明")
    client.chat.completions.create(
        model="m", messages=told, extra_headers={"x-guard-user": "%E5%B0%8F%E6%98%8E"}
    )
    assert "Keeps bees" in upstream.requests[1]["messages"][0]["content"]
    assert "x-guard-user" not in upstream.headers[1]


def test_an_id_in_a_header_is_utf8_or_refused(proxy, upstream):
    client = proxy()
    client.bot.store.add("Keeps bees", user="张")
    upstream.will_say(RIGHT)

    def post(user):
        body = {"model": "m", "messages": MESSAGES}
        return client.api.post("/v1/chat/completions", json=body, headers={"x-guard-user": user})

    assert post("%D5%C5").json()["error"]["field"] == "x-guard-user"  # 张 in GBK
    assert post("张".encode()).is_success
    assert "Keeps bees" in upstream.requests[0]["messages"][0]["content"]


def test_the_header_tells_of_a_fault_in_the_guard(proxy, upstream, monkeypatch):
    client = proxy()
    monkeypatch.setattr(client.bot.ledger, "used_today", lambda: 1 / 0)
    upstream.will_say(RIGHT)
    assert json.loads(ask(client, stream=False)[1])[0]["errors"] == 1


def test_a_bad_request_names_its_field(proxy):
    response = proxy().api.post("/v1/chat/completions", json={"messages": [{"role": "cat"}]})
    assert response.json()["error"]["field"] == "messages[0].role"
