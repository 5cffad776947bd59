import pytest

TOKEN = "a-token-of-some-length"
JSON = {"content-type": "application/json"}


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "127.0.0.1.rebound.example"},
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_page_can_neither_read_nor_write(api, headers):
    assert api.get("/v1/export", headers=headers).status_code == 403
    assert api.post("/v1/memories", json={"text": "x"}, headers=headers).status_code == 403
    assert api.bot.store.count() == 0


def test_with_a_token_only_the_shell_and_healthz_are_open(serve):
    api = serve(token=TOKEN)
    for path in ("/v1/export", "/metrics", "/openapi.json"):
        assert api.get(path).status_code == 401
        assert api.get(path, headers={"authorization": "Bearer wrong"}).status_code == 401
        assert api.get(
            path, headers={"authorization": f"Bearer {TOKEN}", "host": "bot.example"}
        ).is_success
    assert api.get("/healthz").is_success
    assert "default-src 'none'" in api.get("/console/").headers["content-security-policy"]
    assert api.get("/console/%2e%2e/gate.py").status_code == 404


def test_a_body_that_is_too_big_or_too_deep_is_refused(api):
    big = b" " * (4 << 20) + b"{}"
    assert api.post("/v1/verify", content=big, headers=JSON).status_code == 413
    assert api.post("/v1/verify", content=iter([big]), headers=JSON).status_code == 413
    deep = api.post("/v1/verify", content=b"[" * 100_000, headers=JSON)
    assert (deep.status_code, deep.json()["error"]["field"]) == (422, "body")
    assert api.post("/v1/verify", json={"reply": '"' + "[" * 500}).is_success
    assert api.post("/v1/verify", content=b"{oops", headers=JSON).json()["error"]["field"] == "body"
