"""Text logs, in which a message is a heading line and the lines that follow it."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from guard.audit.readers.common import attempt
from guard.transcript import Broken, Entry

Heading = Callable[[str], re.Match[str] | None]

_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Block(NamedTuple):
    """A heading, and the lines up to the next."""

    line: int
    heading: re.Match[str]
    body: list[str]

    @property
    def text(self) -> str:
        """What the heading has as ``text``, and the body without its blank lines."""
        lines = [self.heading.groupdict().get("text") or "", *self.body]
        return "\n".join(filter(None, map(str.rstrip, lines))).strip()


def each_block(
    lines: Iterable[tuple[int, str]], heading: Heading, read: Callable[[Block], Iterable[Entry]]
) -> Iterator[Entry | Broken]:
    """The entries of each block. What stands above the first heading is the file's title."""
    block = None
    for number, line in lines:
        if found := heading(_plain(line)):
            if block:
                yield from attempt(block.line, read, block)
            block = Block(number, found, [])
        elif block:
            block.body.append(_plain(line))
    if block:
        yield from attempt(block.line, read, block)


def opens_with(head: str, heading: Heading, *, within: int = 12) -> bool:
    """Whether one of the first lines that are not blank is a heading."""
    return any(map(heading, [_plain(line) for line in head.split("\n") if line.strip()][:within]))


def _plain(line: str) -> str:
    """Without what a terminal or a web page adds to copied text."""
    return _COLOUR.sub("", line).replace("\xa0", " ")
