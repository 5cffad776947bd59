import json

from hypothesis import given
from hypothesis import strategies as st

from guard.web.proxy.wire import Completion, as_stream, split_events

KEYS = "choices delta message index content tool_calls function arguments usage model".split()
json_values = st.recursive(
    st.none() | st.integers(0, 2) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
)


def test_interleaved_deltas_are_joined_by_choice_and_by_call():
    def part(index, **delta):
        return {"choices": [{"index": index, "delta": delta}]}

    opening = {"index": 0, "id": "c", "function": {"name": "f", "arguments": '{"a"'}}
    closing = {"index": 0, "function": {"arguments": ": 1}"}}
    parts = [
        part(0, content="He"),
        part(1, tool_calls=[opening]),
        part(0, content="y"),
        part(1, tool_calls=[closing]),
    ]
    stream = b": keep-alive\r\n\r\n" + as_stream(parts).replace(b"\n", b"\r\n")
    completion = Completion.parse(stream, streamed=True)
    assert completion.draft(0).text == "Hey"
    assert completion.draft(1).tool_calls[0]["function"]["arguments"] == '{"a": 1}'


@given(json_values, st.booleans())
def test_anything_is_a_completion_or_none(choice, streamed):
    part = {"choices": [choice]}
    completion = Completion.parse(
        as_stream([part]) if streamed else json.dumps(part).encode(), streamed=streamed
    )
    assert completion is None or all(
        isinstance(completion.draft(n).text, str) for n in completion.indexes
    )


@given(st.lists(st.sampled_from([b"\n", b"\r", b"data: x", b":"])).map(b"".join))
def test_splitting_events_loses_no_byte(stream):
    events, rest = split_events(stream)
    assert b"".join(events) + rest == stream
