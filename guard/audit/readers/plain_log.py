"""A log of ``Name: text`` lines, each with or without a time before it."""

import re
from collections import Counter
from collections.abc import Iterator

from guard.audit.readers.blocks import Block, each_block
from guard.audit.readers.common import ROLES, by_name_or_role
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?"
_TIME = rf"\d{{1,4}}[-/.年]\d\d?[-/.月]\d{{1,4}}日?(?:,?[ T]{_CLOCK}(?:Z|[+-]\d\d:?\d\d)?)?"
_HEADING = re.compile(
    rf"(?:\[?(?:(?P<time>{_TIME})|{_CLOCK})\]?\s+(?:- )?)?"
    r"(?P<name>@?\w[\w.'-]{0,24}(?: [\w.'-]{1,24}){0,2}) ?(?::(?!//)(?!\d\d)|：)\s*(?P<text>.*)"
)


def _read(source: Source) -> Iterator[Entry | Broken]:
    chat = Conversation(source.name, bubbles=True)
    is_timed = _mostly_timed(source.head)

    def heading(line: str) -> re.Match[str] | None:
        found = _HEADING.match(line)
        if found is None or found["time"]:
            return found
        name = found["name"]
        is_known = source.is_bot(name) or name.lower() in ROLES
        # "Ingredients:" on a line of its own is part of a message.
        return found if is_known or (found["text"] and not is_timed) else None

    def message(block: Block) -> Iterator[Entry]:
        at = source.time(block.heading["time"])
        said = by_name_or_role(source, block.heading["name"], content=block.text, at=at)
        yield Entry(chat, block.line, said)

    return each_block(source.lines(), heading, message)


def _headings(head: str) -> list[re.Match[str]]:
    return list(filter(None, map(_HEADING.match, head.split("\n"))))


def _mostly_timed(head: str) -> bool:
    headings = _headings(head)
    return 2 * sum(bool(found["time"]) for found in headings) > len(headings)


def _recognises(source: Source) -> bool:
    names = Counter(found["name"] for found in _headings(source.head))
    lines = sum(bool(line.strip()) for line in source.head.split("\n"))
    is_known = any(source.is_bot(name) or name.lower() in ROLES for name in names)
    return is_known or (len(names) > 1 and 2 * names.total() > lines)


READER = Reader("log", _recognises, _read)
