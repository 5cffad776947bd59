"""Time on replies made to be slow, at a tenth of the limit and at the limit.

``python -m tests.bench.hostile``. Linear time shows as a ratio of about ten.
"""

import time

from guard import verify_reply
from guard.turn import MAX_REPLY_CHARACTERS

UNITS = [
    *["a", "啊", " ", "\n", "1", "一", '"', "'a ", "“", "*", "`", "<", "{{", "[m7", "a:", ".", "，", "a b "],
    *["you told me ", "你上次说", "你家猫，", "I promised to call on Friday. ", "我答应过你明天", "3点", "your "],
    *["User: hi\n", "You don't need them. ", "永远", "\ud800", "\u200b", "ha", "if you ", "😀"],
]  # fmt: skip


def seconds(text):
    history = [{"role": "assistant", "content": text[1:]}, {"role": "user", "content": text[2:]}]
    started = time.process_time()
    verdict = verify_reply(
        text, history=history, memories=["她住在杭州"], promises=["call on Monday"]
    )
    assert not verdict.errors, verdict.errors
    return time.process_time() - started


def main():
    for unit in UNITS:
        text = unit * (MAX_REPLY_CHARACTERS // len(unit))
        _, tenth, whole = (seconds(text[: len(text) // share]) for share in (100, 10, 1))
        print(f"{unit!a:36} {tenth:6.2f} s {whole:6.2f} s  x{whole / tenth:.0f}", flush=True)


if __name__ == "__main__":
    main()
