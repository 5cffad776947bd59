import json

import pytest

FABRICATED = "你上次说住在上海"


def post(api, path, **body):
    response = api.post(
        f"/v1/{path}", content=json.dumps(body), headers={"content-type": "application/json"}
    )
    assert response.is_success, response.text
    return response.json() if response.content else None


def test_verify_takes_the_arguments_of_verify_reply(api):
    verdict = post(
        api,
        "verify",
        reply=f"\ud800，{FABRICATED}",
        memories={"results": [{"memory": "她住在杭州"}]},
    )
    assert (verdict["ok"], verdict["findings"][0]["rule"]) == (False, "contradicted")
    assert post(
        api, "verify", reply=FABRICATED, history=[{"role": "user", "content": "嗯" * 9000}]
    )["ok"]
    assert 'guard_verdicts_total{result="blocked"} 1.0' in api.get("/metrics").text


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("verify", {}, "reply"),
        ("verify", {"reply": "x" * 100_001}, "reply"),
        ("verify", {"reply": "x", "history": [{"role": "cat"}]}, "history[0].role"),
        ("verify", {"reply": "x", "memorys": []}, "body"),
        ("chat/receive", {"text": "hi"}, "user"),
        ("chat/verify", {"exchange": "nope", "reply": "x"}, "exchange"),
        ("memories", {"text": "x", "weight": 11}, "weight"),
        ("tokens", {"usage": {}}, "usage"),
    ],
)
def test_errors_are_json_and_name_the_field(api, path, body, field):
    response = api.post(f"/v1/{path}", json=body)
    assert (response.status_code, response.json()["error"]["field"]) == (422, field)


def test_a_chat_from_receive_to_sent(api):
    post(api, "memories", text="她住在杭州", user="u1")
    received = post(api, "chat/receive", user="u1", text="我住哪来着")
    assert "她住在杭州" in received["prompt"]
    exchange, usage = received["exchange"], {"prompt_tokens": 9, "completion_tokens": 1}
    first = post(api, "chat/verify", exchange=exchange, reply=FABRICATED, usage=usage)
    assert (first["action"], first["text"]) == ("retry", None)
    second = post(api, "chat/verify", exchange=exchange, reply="你住在杭州。", usage=usage)
    assert (second["action"], second["text"]) == ("passed", "你住在杭州。")
    post(api, "chat/sent", exchange=exchange, text=second["text"])
    assert post(api, "chat/flush", user="u1") == {"ok": True}

    prompt = post(api, "chat/receive", user="u1", text="对")["prompt"]
    assert "你住在杭州。" in prompt
    assert "上海" not in prompt
    assert [row["purpose"] for row in api.get("/v1/tokens").json()] == ["chat", "verify"]
    (blocked,) = api.get("/v1/verdicts", params={"level": "block"}).json()
    api.patch(f"/v1/verdicts/{blocked['id']}", json={"false_alarm": True})
    assert api.get(f"/v1/verdicts/{blocked['id']}/case").json()["expect"] == "pass"
    assert [(d["replies"], d["blocked"]) for d in api.get("/v1/verdicts/rates").json()] == [(2, 1)]


def test_memories_are_added_edited_recalled_removed_and_forgotten(api):
    path = (
        "/v1/memories/"
        + post(api, "memories", text="Is allergic to figs", user="a/b", weight=9)["id"]
    )
    assert api.patch(path, json={"text": "Is allergic to nuts"}).json()["weight"] == 9
    assert len(post(api, "recall", query="nuts", user="a/b")["items"]) == 1
    assert post(api, "recall", query="nuts", user="a/b", group="g")["items"] == []
    assert api.delete(path).status_code == 422
    assert api.delete(path, params={"force": True}).is_success
    assert api.get(path).status_code == 404
    post(api, "memories", text="Keeps bees", user="a/b")
    assert api.get("/v1/memories", params={"search": "bees"}).json()["total"] == 1
    assert post(api, "forget", user="a/b") == {"erased": 1}
    assert api.get("/v1/memories", params={"state": "all"}).json()["total"] == 0


def test_promises_are_listed_when_due_and_closed(api):
    promise = post(
        api, "promises", text="Remind her of the rent", user="u1", due="2020-01-01T09:00Z"
    )
    assert api.get("/v1/promises", params={"due": True}).json() == [promise]
    api.patch(f"/v1/promises/{promise['id']}", json={"status": "done"})
    assert api.get("/v1/promises", params={"due": True}).json() == []


def test_an_export_comes_back_through_import(api):
    post(api, "memories", text="Keeps bees", user="u1")
    bundle = api.get("/v1/export").json()
    post(api, "forget", user="u1")
    assert api.post("/v1/import", json=bundle).json()["applied"] is False
    assert api.post("/v1/import", json=bundle, params={"apply": True}).json()["added"] == 1
    assert post(api, "rebuild")["memories"] == 1


def test_import_takes_no_path_on_the_server(api):
    assert api.post("/v1/import", json="journal.jsonl").status_code == 422


def test_openapi_describes_the_routes(api):
    schema = api.get("/openapi.json").json()
    assert "reply" in schema["components"]["schemas"]["ToVerify"]["required"]
    assert "/v1/chat/completions" not in schema["paths"]
    assert api.get("/healthz").json() == {"ok": True}
