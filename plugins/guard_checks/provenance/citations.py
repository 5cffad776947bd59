"""Finds memory IDs that a reply cites and that were not recalled."""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from guard.plugin import Evidence, Flag, Memory, Message, Promise, Turn

_DEFAULT_ID = r"[mj](?=[a-z]*\d)[a-z\d]{5,}"
_INTRODUCED = re.compile(
    r"(?:[#\[【〔(<]|(?:记忆|来源|出处|依据|引用|参考|(?<![a-z])(?:memory|memories|mem|source|sources|ref|refs|id))"
    r"(?:编号|条目| id| entry)?[ :=为是]*)[ `*_^]*$"
)
_LISTED = re.compile(r"[ `#]*(?:[,、;/&和与]|and)?[ `#]*")
_FENCED = re.compile(r"```(?s:.*?)(?:```|\Z)")
_CODE_WORD = re.compile(r"[a-z0-9][a-z0-9_-]*")
_DIGIT = re.compile(r"\d")
_LOOK_BACK = 24


class _Typed:
    """The codes that people, the host or a tool wrote. An order number is no citation."""

    def __init__(self) -> None:
        self.codes: set[str] = set()

    def add(self, message: Message) -> None:
        if message.role != "assistant":
            self.codes.update(_CODE_WORD.findall(message.content.lower()))


def unknown_ids(turn: Turn, id_pattern: str | None) -> Iterator[Flag]:
    """A flag for each cited ID that is not among those recalled."""
    text = turn.text
    if id_pattern is None and not _DIGIT.search(text.folded):
        return
    cited = list(_citations(text.folded, id_pattern))
    if not cited:
        return
    records: list[Memory | Promise] = [*(turn.memories or ()), *(turn.promises or ())]
    known = {id.lower() for id in [*(turn.recalled_ids or ()), *(r.id for r in records)] if id}
    known.update(code for record in records for code in _CODE_WORD.findall(record.text.lower()))
    typed = turn.history.indexed(_Typed).codes if turn.history else set()
    unchecked = turn.memories is None and turn.recalled_ids is None
    for start, end in cited:
        if (cited_id := text.folded[start:end]) not in known and cited_id not in typed:
            stored = turn.lookup.get(text.original(start, end)) if turn.lookup else None
            evidence = [Evidence.of(stored)] if stored else []
            yield Flag(
                "provenance/unknown-id", text.span(start, end), evidence, unchecked=unchecked
            )


def _citations(folded: str, id_pattern: str | None) -> Iterator[tuple[int, int]]:
    """IDs that are dressed as citations, and those listed straight after one."""
    shown = _FENCED.sub(lambda code: " " * len(code[0]), folded)
    last_end = None
    for found in _ids(id_pattern or _DEFAULT_ID).finditer(shown):
        start, end = found.span()
        listed = last_end is not None and _LISTED.fullmatch(shown, last_end, start)
        if end > start and (
            listed or _INTRODUCED.search(shown[max(0, start - _LOOK_BACK) : start])
        ):
            last_end = end
            yield start, end


@lru_cache(maxsize=32)
def _ids(pattern: str) -> "regex.Pattern[str]":
    bare = pattern.removeprefix("^").removesuffix("$")
    return regex.compile(rf"(?<![a-z0-9])(?:{bare})(?![a-z0-9])", regex.IGNORECASE)
