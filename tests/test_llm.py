import pytest

from guard import GuardError, Usage
from guard.llm import complete, embed, json_in
from guard.settings import Endpoint
from guard.usage import read_usage

HELLO = [{"role": "user", "content": "hello"}]


def test_an_endpoint_gets_its_key_from_the_environment_and_never_shows_it(upstream, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    endpoint = Endpoint(base_url=upstream.url, model="m", api_key_env="MY_KEY")
    upstream.will_say("hi", (401, {"error": {"message": "Incorrect key: sk-secret"}}))
    assert complete(endpoint, HELLO) == ("hi", Usage(input=100, output=10, model="m"))
    assert upstream.headers[0]["Authorization"] == "Bearer sk-secret"
    with pytest.raises(GuardError, match=r"answered 401$"):
        complete(endpoint, HELLO)


def test_a_function_may_report_its_usage():
    assert complete(lambda messages: "hi", HELLO) == ("hi", None)
    assert complete(lambda messages: ("hi", {"input_tokens": 3}), HELLO).usage == Usage(input=3)
    with pytest.raises(GuardError, match="returned NoneType"):
        complete(lambda messages: None, HELLO)


def test_embedding(upstream):
    assert embed(Endpoint(base_url=upstream.url, model="e"), ["a", "bb"]) == [[1, 1], [2, 1]]
    with pytest.raises(GuardError, match="0 vectors for 1 texts"):
        embed(lambda texts: [], ["a"])


def test_json_is_found_after_reasoning():
    assert json_in('<think>{"a": 0}</think> Here: {"a": 1} done') == {"a": 1}


@pytest.mark.parametrize(
    "reported",
    [
        {
            "prompt_tokens": 100,
            "completion_tokens": 7,
            "prompt_tokens_details": {"cached_tokens": 60},
        },
        {"input_tokens": 100, "output_tokens": 7, "input_tokens_details": {"cached_tokens": 60}},
        {
            "prompt_tokens": 100,
            "completion_tokens": 7,
            "prompt_cache_hit_tokens": 60,
            "prompt_tokens_details": {"cached_tokens": 60},
        },
        {
            "input_tokens": 30,
            "output_tokens": 7,
            "cache_read_input_tokens": 60,
            "cache_creation_input_tokens": 10,
        },
    ],
    ids=["openai-chat", "openai-responses", "deepseek", "anthropic"],
)
def test_each_provider_counts_the_same_call_alike(reported):
    assert read_usage(reported) == Usage(input=100, cached=60, output=7)


@pytest.mark.parametrize("reported", [{"tokens": 5}, {"prompt_tokens": -1}, "many"])
def test_an_unreadable_usage_is_an_error(reported):
    with pytest.raises(GuardError, match="usage"):
        read_usage(reported)
