"""Times a whole turn (receive, recall, verify, record) as a conversation grows.

python -m tests.bench.loop CONVERSATIONS.jsonl...
"""

import json
import statistics
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import cycle, islice, pairwise
from pathlib import Path

from guard import Guard, Message
from guard.activity import ChatKey

LENGTHS = (100, 1_000, 10_000, 50_000)
TURNS = 300


def read_turns(paths):
    for path in paths:
        for line in Path(path).read_text(encoding="utf-8").splitlines():
            for asked, reply in pairwise(json.loads(line)["messages"]):
                if (asked["role"], reply["role"]) == ("user", "assistant"):
                    yield asked["content"], reply["content"]


def fill(bot, turns, length):
    now = datetime.now(UTC)
    for turn in islice(cycle(turns), length // 2):
        for role, text in zip(("user", "assistant"), turn, strict=True):
            message = Message(role=role, content=text, user="u" if role == "user" else None, at=now)
            bot.activity.messages.add(ChatKey(user="u"), message, user="u", at=now)


def milliseconds(bot, turns):
    for asked, reply in turns:
        started = time.process_time()
        bot.private_chat("u").receive(asked).submit(reply, retry=False)
        yield (time.process_time() - started) * 1000


def main(paths):
    turns = list(read_turns(paths))
    timed = turns[:: len(turns) // TURNS][:TURNS]
    earlier = [turn for turn in turns if turn not in timed]
    list(milliseconds(Guard(), timed))  # Loads the dictionaries and compiles the patterns.
    print("messages   median ms   95th ms   slowest ms   (CPU time)")
    for length in LENGTHS:
        with tempfile.TemporaryDirectory() as folder, Guard(folder) as bot:
            bot.forget(user="u")  # Empties the cache of analysed texts.
            fill(bot, earlier, length)
            taken = list(milliseconds(bot, timed))
        median, high = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"{length:8,} {median:11.1f} {high:9.1f} {max(taken):12,.0f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
