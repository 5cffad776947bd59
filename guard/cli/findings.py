"""Shows a finding as a linter does: the place, the marked words, the evidence, the remedy."""

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from guard.text import printable, shorten
from guard.verdict import Finding

_STYLES = {"block": "bold red", "note": "bold yellow"}
_GUTTER = ("  | ", "blue")
_MOST_EVIDENCE = 3


def show_finding(console: Console, reply: str, finding: Finding, *, place: str = "") -> None:
    """Print one finding. ``place`` says where the reply came from, such as ``chat.jsonl:12``."""
    style = _STYLES[finding.level]
    before, marked, after = _excerpt(reply, *finding.span, width=max(24, console.width - 6))
    carets = " " * cell_len(before) + "^" * max(1, cell_len(marked))
    lines = [Text.assemble((f"{finding.level}[{finding.rule_id}]", style), f" {finding.summary}")]
    if place:
        lines.append(Text.assemble((" --> ", "blue"), printable(place)))
    lines += [
        Text.assemble(_GUTTER, before, (marked, style), after),
        Text.assemble(_GUTTER, (carets, style)),
    ]
    for source in finding.evidence[:_MOST_EVIDENCE]:
        label = " ".join(filter(None, [source.kind, source.id]))
        lines.append(_aside(shorten(label, 48), shorten(source.text, 160)))
    if finding.unchecked:
        lines.append(_aside("unchecked", "the sources that would settle this were not given"))
    if finding.level == "block":
        lines.append(_aside("constraint", finding.constraint))
    console.print(*lines, "", sep="\n", soft_wrap=True)


def _aside(label: str, words: str) -> Text:
    return Text.assemble(("  = ", "blue"), (f"{label}: ", "bold"), words)


def _excerpt(reply: str, start: int, end: int, *, width: int) -> tuple[str, str, str]:
    """The span with as much around it as fits in ``width`` terminal cells."""
    marked = _clip(printable(reply[start : min(end, start + width)]), width * 3 // 4)
    room = width - cell_len(marked)
    following = "" if len(marked) < end - start else printable(reply[end : end + width])
    preceding = printable(reply[max(0, start - width) : start])
    before = _clip(preceding[::-1], max(room // 2, room - cell_len(following)))[::-1]
    return before, marked, _clip(following, room - cell_len(before))


def _clip(text: str, cells: int) -> str:
    if cell_len(text) <= cells:
        return text
    while text and cell_len(text) >= cells:
        text = text[:-1]
    return text + "…"
