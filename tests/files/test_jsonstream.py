import io
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from guard.files import json_records

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


class Trickle(io.StringIO):
    """Puts the end of the buffer everywhere."""

    def read(self, size):
        return super().read(3)


def read(text, **options):
    found = json_records(Trickle(text), **options)
    return [(record.line, "broken" if record.error else record.value) for record in found]


@settings(deadline=None, max_examples=50)
@given(st.lists(VALUES, max_size=4), st.sampled_from([None, 2]))
def test_an_array_streams_as_json_would_load_it(values, indent):
    assert [value for _, value in read(json.dumps(values, indent=indent))] == values


@settings(deadline=None)
@given(st.text('[]{}",:\\\n 1a', max_size=30), st.sampled_from([(), ("a",)]))
def test_any_text_comes_to_an_end(text, within):
    assert len(read(text, within=within)) <= len(text) + 1


def test_a_broken_line_costs_only_itself():
    text = '{"a": 1}\n\n{"a": [\n{"a": 2}\noops\n{"a": "cut\n{"a": 3}'
    assert read(text) == [
        (1, {"a": 1}),
        (3, "broken"),
        (4, {"a": 2}),
        (5, "broken"),
        (6, "broken"),
        (7, {"a": 3}),
    ]


def test_a_broken_item_costs_only_itself():
    text = '[\n {"a": 1},\n {"a": oops, "b": "}\\"]"},\n {"a": 3}\n]'
    assert read(text) == [(2, {"a": 1}), (3, "broken"), (4, {"a": 3})]


def test_a_cut_array_says_so():
    assert read('[{"a": 1},\n') == [(1, {"a": 1}), (2, "broken")]


def test_nested_arrays_stream_with_what_came_before_them():
    text = '{"chats": [{"id": 1, "messages": [\n"a"]}, {"id": 2, "messages": ["b"]}]}'
    found = json_records(io.StringIO(text), within=("chats", "messages"))
    assert [(r.line, r.value, r.parent["id"]) for r in found] == [(2, "a", 1), (2, "b", 2)]
