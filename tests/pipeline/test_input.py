import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from guard import GuardError, History, Message, Turn, verify_reply
from tests.text.strategies import awkward_text


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"reply": None}, "reply"),
        ({"reply": b"bytes"}, "reply"),
        ({"reply": "x" * 100_001}, "reply"),
        ({"memories": "one string"}, "memories"),
        ({"memories": ["x"] * 10_001}, "memories"),
        ({"memories": [{"id": "m1"}]}, "memories[0].text"),
        ({"memories": [{"text": "x", "kind": "gossip"}]}, "memories[0].kind"),
        ({"history": [{"role": "user"}, {"role": "narrator"}]}, "history[1].role"),
        ({"history": [{"role": "user", "content": 5}]}, "history[0].content"),
        ({"history": [{"role": "user", "content": [5]}]}, "history[0]"),
        ({"history": "hello"}, "history"),
        ({"promises": [{"text": "x", "status": "kept"}]}, "promises[0].status"),
        ({"now": "teatime"}, "now"),
    ],
)
def test_bad_input_names_its_field(arguments, field):
    with pytest.raises(GuardError) as raised:
        verify_reply(**{"reply": "hi", **arguments})
    assert raised.value.field == field


def test_mem0_results_are_taken_as_they_are():
    row = {
        "id": "3f2a",
        "memory": "Lives in Leeds",
        "user_id": "alice",
        "score": 0.4,
        "metadata": None,
        "created_at": "2026-03-01T10:00:00-07:00",
    }
    verdict = verify_reply("You told me you live in York.", memories={"results": [row]})
    assert [(f.rule, f.evidence[0].id) for f in verdict.findings] == [("contradicted", "3f2a")]


def test_chat_completions_messages_are_taken_as_they_are():
    call = {"id": "c", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    parts = [{"type": "text", "text": "what is it?"}, {"type": "image_url", "image_url": {}}]
    system, user, assistant = Turn(
        reply="",
        history=[
            {"role": "developer", "content": "Be brief."},
            {"role": "user", "content": parts, "user": 10001},
            ChatCompletionMessage(role="assistant", content=None, tool_calls=[call]),
        ],
    ).history
    assert system.role == "system"
    assert (user.content, user.media, user.user) == ("what is it?", True, "10001")
    assert (assistant.content, assistant.tool_calls[0].name) == ("", "look")


def test_a_long_history_is_searched_to_its_start():
    filler = [{"role": "user", "content": f"message {n}"} for n in range(3000)]
    told = [{"role": "user", "content": "My sister Anna is a vet."}]
    reply = "You told me your sister Anna is a vet."
    assert verify_reply(reply, history=told + filler, memories=[]).ok
    assert not verify_reply(reply, history=filler, memories=[]).ok


def test_an_index_sees_each_message_once():
    class Seen(list):
        add = list.append

    first, second = Message(role="user", content="a"), Message(role="user", content="b")
    history = History([first])
    history.indexed(Seen)
    history.append(second)
    assert history.indexed(Seen) == [first, second]


@settings(max_examples=150)
@given(awkward_text, awkward_text, awkward_text, st.sampled_from([None, "g"]))
def test_any_text_gets_a_verdict_with_true_spans(reply, said, remembered, group):
    history = [{"role": "assistant", "content": reply}, {"role": "user", "content": said}]
    verdict = verify_reply(
        reply, history=history, memories=[remembered], promises=[remembered], group=group
    )
    assert verdict.errors == ()
    assert all(reply[slice(*finding.span)] == finding.quote for finding in verdict.findings)
    assert len(verdict.constraint) <= 160
    assert len(verdict.constraint.splitlines()) == (not verdict.ok)
