"""Reports for programs and spreadsheets. Each is written a finding at a time."""

import csv
import json
import re
from collections.abc import Iterable
from typing import Any, TextIO

from guard.audit.results import Results
from guard.text import printable

_COLUMNS = "file line conversation turn time user user_name check rule level quote".split()
_COLUMNS += ["evidence", "unchecked", "constraint", "reply"]
_BEYOND_JSON = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A spreadsheet that splits on semicolons starts a new cell after one, inside quotes or not.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@＝＋－＠])")


def to_json(value: object) -> str:
    """One line of JSON that is safe to print, and that UTF-8 can hold."""
    line = json.dumps(value, ensure_ascii=False)
    return _BEYOND_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def write_json(stream: TextIO, results: Results, summary: dict[str, Any]) -> None:
    """One object: the summary, the skipped records and the findings."""
    stream.write(to_json(summary).removesuffix("}"))
    _write_list(stream, "broken_records", (problem._asdict() for problem in results.problems()))
    _write_list(stream, "findings", results.rows())
    stream.write("}\n")


def write_jsonl(stream: TextIO, results: Results) -> None:
    """One finding a line."""
    stream.writelines(to_json(row) + "\n" for row in results.rows())


def write_csv(stream: TextIO, results: Results) -> None:
    """One finding a row, with the mark by which Excel knows UTF-8."""
    stream.write("\ufeff")
    table = csv.writer(stream)
    table.writerow(_COLUMNS)
    for row in results.rows():
        row["evidence"] = " | ".join(source["text"] for source in row["evidence"])
        table.writerow(_cell(row[column]) for column in _COLUMNS)


def _write_list(stream: TextIO, key: str, items: Iterable[object]) -> None:
    stream.write(f', "{key}": [')
    for number, item in enumerate(items):
        stream.write((", " if number else "") + to_json(item))
    stream.write("]")


def _cell(value: object) -> object:
    return _FORMULA.sub("'", printable(value)) if isinstance(value, str) else value
