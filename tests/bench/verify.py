"""How long a verdict takes: ``python -m tests.bench.verify [TRANSCRIPT...] [--guardrails PYTHON]``.

The typical turn has a reply that was not seen before (80 Chinese characters or 60 English words),
20 messages of history of which the last two are new, and 8 memories. Its words come from the transcripts
that are named, or else from the clean cases in ``corpora/``: those are hard negatives, so nearly
every reply then holds a claim or a promise to look up. Memories come from ``corpora/`` either way.
"""

import argparse
import compileall
import itertools
import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

from guard import verify_reply

CORPORA = Path(__file__).parents[2] / "corpora"
TYPICAL = {"zh": 80, "en": 60}
TURNS, WARM_UP = 3000, 300

COLD_START = """
from guard import verify_reply
assert not verify_reply("你上次说住在上海", memories=["她住在杭州"]).ok
print(flush=True)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def material(language, transcripts):
    rows = [
        json.loads(line)
        for path in sorted(CORPORA.glob("train/[0-9]-*.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    clean = [row for row in rows if row["lang"] == language and row["expect"] == "pass"]
    history = [message for row in clean for message in row.get("history") or ()]
    replies = [row["reply"] for row in clean if row["reply"]]
    if transcripts:
        lines = [line for path in transcripts for line in path.read_bytes().splitlines()]
        chats = [chat for chat in map(json.loads, lines) if chat["lang"] == language]
        history = [message for chat in chats for message in chat["messages"]]
        replies = [message["content"] for message in history if message["role"] == "assistant"]
    return (
        replies,
        [message["content"] for message in history if message["role"] == "user"],
        [memory["text"] for row in clean for memory in row.get("memories") or ()],
    )


def turns(language, length, transcripts=()):
    """An endless conversation, as arguments of `verify_reply`."""
    replies, said, remembered = material(language, transcripts)
    pick = random.Random(0)

    def new_reply():
        text = pick.choice(replies)[: pick.randrange(10, 200)] + " "  # So that no two are alike.
        while len(units := text if language == "zh" else text.split()) < length:
            text += pick.choice(replies) + " "
        return units[:length] if language == "zh" else " ".join(units[:length])

    history, store = [], pick.sample(remembered, 40)
    for number in itertools.count():
        # The bot's last message differs from the draft that was verified, so both are new.
        history = [
            *history[-18:],
            {"role": "assistant", "content": new_reply()[:400]},
            {"role": "user", "content": f"{pick.choice(said)} {number}"},
        ]
        memories = [{"id": f"m{n}k2p9", "text": store[n]} for n in pick.sample(range(40), 8)]
        yield {"reply": new_reply(), "history": history, "memories": memories, "promises": []}


def milliseconds(language, length, count, transcripts):
    taken = []
    for turn in itertools.islice(turns(language, length, transcripts), WARM_UP + count):
        started = time.perf_counter()
        verify_reply(**turn)
        taken.append((time.perf_counter() - started) * 1000)
    return sorted(taken[WARM_UP:])


def cold_start():
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", COLD_START], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - started, int(process.stdout.readline()) / 1024


def guardrails(python, language):
    replies = [turn["reply"] for turn in itertools.islice(turns(language, TYPICAL[language]), 600)]
    script = Path(__file__).with_name("guardrails_peer.py")
    for mode in ("default", "sync"):
        printed = subprocess.check_output(
            [python, script, mode], input=json.dumps(replies).encode()
        )
        print(f"  Guardrails AI, {mode} mode: median {float(printed.split()[-1]):.2f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guardrails", metavar="PYTHON", help="a Python with guardrails-ai")
    parser.add_argument("transcripts", nargs="*", type=Path, help='lines of {"lang", "messages"}')
    options = parser.parse_args()
    peer, transcripts = options.guardrails, options.transcripts
    for language, length in TYPICAL.items():
        taken = milliseconds(language, length, TURNS, transcripts)
        median = statistics.median(taken)
        print(
            f"{language}: median {median:.2f} ms, 99th percentile {taken[TURNS * 99 // 100]:.2f} ms"
        )
        tenfold = statistics.median(milliseconds(language, 10 * length, TURNS // 10, transcripts))
        print(f"  a reply ten times as long: {tenfold / median:.1f} times the cost")
        if peer:
            guardrails(peer, language)
    if sys.platform == "linux":
        for package in ("guard", "plugins"):  # As pip does on installing.
            compileall.compile_dir(CORPORA.with_name(package), quiet=1)
        seconds, megabytes = map(
            statistics.median, zip(*(cold_start() for _ in range(9)), strict=True)
        )
        print(f"process start to the first Chinese verdict: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
