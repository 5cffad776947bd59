"""Throughput and memory of `guard audit`, measured on the command itself.

    python -m tests.bench.audit speed FILE...      replies a second, on one and two processes
    python -m tests.bench.audit length FILE...     time a reply as one conversation grows
    python -m tests.bench.audit memory FILE... [--megabytes 1000] [--layout telegram]

FILE is JSON Lines of {"messages": [...]}. Memory is read with `resource`, which Windows lacks.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from guard.files import json_records, open_text


def audit(*arguments):
    """The summary, the seconds on the clock, and the seconds of CPU."""
    command = [sys.executable, "-m", "guard", "audit", "--json", *map(str, arguments)]
    started, spent = time.perf_counter(), _cpu()
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed), time.perf_counter() - started, _cpu() - spent


def speed(options, _):
    for jobs in (1, 2):
        runs = [audit(*options.files, "--jobs", jobs) for _ in range(options.runs)]
        summary, seconds, cpu = min(runs, key=lambda run: run[1])
        replies = summary["replies"]
        print(f"--jobs {jobs}: {replies / seconds:,.0f} replies/s ({replies / cpu:,.0f} a CPU s)")


def length(options, folder):
    for count in (500, 2_000, 8_000):
        path = folder / "long.jsonl"
        messages = list(islice(cycle(_messages(options.files)), count))
        path.write_text(json.dumps({"messages": messages}), encoding="utf-8")
        summary, _, cpu = audit(path, "--strict")
        print(f"{count:,} messages: {1000 * cpu / summary['replies']:.2f} ms of CPU a reply")


def memory(options, folder):
    path = folder / "export.json"
    opening, item, closing = LAYOUTS[options.layout]
    with path.open("wb") as export:
        export.write(opening)
        for number, messages in enumerate(cycle(_conversations(options.files))):
            export.write(b",\n" * bool(number) + item(number, messages).encode())
            if export.tell() >= options.megabytes * 1e6:
                break
        export.write(closing)
    summary, seconds, _ = audit(path, "--bot", "assistant", "--jobs", options.jobs)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{options.layout}, {path.stat().st_size / 1e6:,.0f} MB, {summary['replies']:,} replies: "
        f"{seconds:,.0f} s, and at most {megabytes:.0f} MB a process"
    )


def _chatgpt(number, messages):
    """One conversation, with 4 kB of search results beside each message."""
    mapping = {
        str(n): {
            "parent": str(n - 1) if n else None,
            "message": {
                "author": {"role": message["role"]},
                "create_time": 1_770_000_000 + 60 * number + n,
                "content": {"content_type": "text", "parts": [message["content"]]},
                "metadata": {"search_results": [{"snippet": "x" * 400}] * 10},
            },
        }
        for n, message in enumerate(messages)
    }
    tree = {"id": str(number), "mapping": mapping, "current_node": str(len(messages) - 1)}
    return json.dumps(tree, ensure_ascii=False)


def _telegram(number, messages):
    """More messages of one endless chat."""
    rows = (
        {
            "type": "message",
            "date": str(1_770_000_000 + 3600 * number + 40 * n),
            "from": message["role"],
            "from_id": message["role"],
            "text": message["content"],
            "text_entities": [{"type": "plain", "text": message["content"]}],
        }
        for n, message in enumerate(messages)
    )
    return ",\n".join(json.dumps(row, ensure_ascii=False, indent=1) for row in rows)


LAYOUTS = {
    "chatgpt": (b"[", _chatgpt, b"]"),
    "telegram": (b'{"id": 1, "messages": [', _telegram, b"]}"),
}


def _conversations(files):
    for file in files:
        with open_text(file) as stream:
            yield from (record.value["messages"] for record in json_records(stream))


def _messages(files):
    return (message for messages in _conversations(files) for message in messages)


def _cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (speed, length, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--layout", choices=LAYOUTS, default="chatgpt")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measures[given.measure](given, Path(scratch))
