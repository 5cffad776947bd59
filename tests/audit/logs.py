"""Small transcripts for the tests."""

import json
from pathlib import Path

TRANSCRIPTS = Path(__file__).parents[2] / "corpora" / "transcripts"
SAMPLES = TRANSCRIPTS / "formats"
BOTS = ("--bot", "Molly", "--bot", "茉莉")
ADVICE = "Let the dough rest for half an hour and it will stretch without tearing."


def talk(*texts, **last):
    """Messages that alternate, the user's first. Keywords go on the last one."""
    roles = ("user", "assistant")
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]
    return [*messages[:-1], messages[-1] | last]


def echo(reply=ADVICE, **last):
    """Two replies, of which the second repeats the first."""
    return talk("Any tips for pizza?", reply, "Great, flouring the counter now.", reply, **last)


def write(name, *records):
    """JSON Lines in the working folder. A list stands for a record with those messages."""
    rows = ({"messages": r} if isinstance(r, list) else r for r in records)
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    Path(name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return name


def blocks(report, *keys):
    """Those fields of each finding that blocks."""
    found = (finding for finding in report["findings"] if finding["level"] == "block")
    return [tuple(finding[key] for key in keys) for finding in found]
