"""CSV as spreadsheets save it: any usual separator and letter case, and a title above."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

from guard.audit.readers.common import attempt
from guard.errors import GuardError
from guard.transcript import Broken, Entry, Source

Row = dict[str, str]
Fits = Callable[[Set[str]], bool]
"""Whether a set of column names is the header."""

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30
_LONGEST_CELL = 1 << 24


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def has_header(source: Source, fits: Fits) -> bool:
    """Whether such a header stands near the top."""
    return _find_header(enumerate(source.head.split("\n"), 1), fits) is not None


def each_row(
    source: Source, fits: Fits, read: Callable[[int, Row], Iterable[Entry]]
) -> Iterator[Entry | Broken]:
    """The entries of each row. Column names are in lower case, without spaces or underscores."""
    lines = source.lines()
    if (header := _find_header(lines, fits)) is None:
        raise GuardError("no header row names the columns for the speaker and the text")
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    texts = (line + "\n" for _, line in lines)
    rows = csv.reader(texts, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        line = header.line + rows.line_num + 1
        try:
            cells = [cell.strip() for cell in next(rows)]
        except StopIteration:
            return
        except csv.Error as error:
            yield Broken(line, f"not CSV: {error} (up to line {header.line + rows.line_num})")
            continue
        if any(cells[len(header.names) :]):
            yield Broken(line, f"{len(cells)} cells under {len(header.names)} columns")
        elif any(cells) and list(map(_name, cells)) != header.names:
            yield from attempt(line, read, line, dict(zip(header.names, cells, strict=False)))


def _find_header(lines: Iterator[tuple[int, str]], fits: Fits) -> _Header | None:
    for number, line in lines:
        for separator in _SEPARATORS:
            names = [_name(cell) for cell in line.split(separator)]
            if fits(set(names)):
                return _Header(number, separator, names)
        if number >= _HEADER_WITHIN:
            break
    return None


def _name(cell: str) -> str:
    return re.sub(r'[\s_"-]', "", cell).casefold()
