"""The store's speed and size, on invented memories in Chinese and English.

python -m tests.bench.store [--memories 100000] [--keep FOLDER]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest import mock

from guard import Store

ROUNDS = 400
WORDS = {
    "zh": (
        "妹妹 同事 室友 表哥 邻居 老板 朋友 妈妈 外婆 同学".split(),
        "杭州 成都 图书馆 夜市 公园 健身房 海边 书店 山里 老家 医院 机场 学校 商场 咖啡馆 博物馆".split(),
        "买了 修好了 弄丢了 看中了 借走了 画了 拍了 送出了 找到了 试了".split(),
        "旧的 红色的 便宜的 二手的 漂亮的 结实的 进口的 手工的".split(),
        """吉他 相机 自行车 雨伞 围巾 台灯 耳机 帐篷 花瓶 手表 背包 风筝 茶壶 键盘 球拍 地图 毛衣
        钥匙 眼镜 口琴 滑板 鱼缸 烤箱 沙发 望远镜 笔记本 行李箱 保温杯 明信片 拼图""".split(),
    ),
    "en": (
        "sister colleague roommate cousin neighbour boss friend mother granny classmate".split(),
        """Lisbon Leeds library market park gym beach bookshop hills village hospital airport
        school mall cafe museum""".split(),
        "bought mended lost wanted borrowed painted photographed donated found tried".split(),
        "old red cheap used pretty sturdy imported handmade".split(),
        """guitar camera bicycle umbrella scarf lamp headset tent vase watch backpack kite teapot
        keyboard racket map sweater key helmet harmonica skateboard aquarium oven sofa telescope
        notebook suitcase flask postcard puzzle""".split(),
    ),
}
MEMORY = {"zh": "她和{0}在{1}{2}{3}{4}", "en": "She and her {0} {2} a {3} {4} near the {1}"}
QUERY = {"zh": "还记得我在{1}{2}什么{4}吗", "en": "Do you remember the {4} that I {2} at the {1}?"}


def sentence(forms, rng):
    language = rng.choice(list(WORDS))
    return forms[language].format(*map(rng.choice, WORDS[language]))


def build(folder, memories, people):
    """Fill a folder by one import: half of each person's memories private, half from a group."""
    rng, now = random.Random(0), datetime.now(UTC).isoformat()
    records = [
        {"id": f"m{n}", "text": sentence(MEMORY, rng), "at": now, "weight": rng.randint(3, 8)}
        | {"user": f"u{n % people}", "group": rng.choice([None, f"g{n % people % 20}"])}
        for n in range(memories)
    ]
    with Store(folder) as store:
        store.import_(
            {"format": "reply-guard/export", "version": 1, "memories": records}, apply=True
        )


def milliseconds(act, rounds=ROUNDS):
    """The median time of a call, less what it spent waiting for the disk's sync."""
    times, waits, fsync = [], [], os.fsync

    def timed_fsync(descriptor):
        start = time.perf_counter()
        fsync(descriptor)
        waits.append(time.perf_counter() - start)

    with mock.patch("os.fsync", timed_fsync):
        for _ in range(rounds):
            waits.clear()
            start = time.perf_counter()
            act()
            times.append(time.perf_counter() - start - sum(waits))
    return median(times) * 1000


def peak_megabytes():
    # ru_maxrss would count what the parent held when it started this process.
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(line.split()[1]) / 1024 for line in lines if "VmHWM" in line), float("nan"))


def measure(folder, people):
    rng = random.Random()
    figures = {"open, ms": milliseconds(lambda: Store(folder).close(), 1)}
    with Store(folder) as store:

        def someone():
            return f"u{rng.randrange(people)}"

        for name, act, rounds in [
            ("recall", lambda: store.recall(sentence(QUERY, rng), user=someone()), ROUNDS),
            ("add less the sync", lambda: store.add(sentence(MEMORY, rng), user=someone()), ROUNDS),
            ("a page of the list", lambda: store.memories(order="newest", limit=50), 5),
            ("search in all", lambda: store.count(search="望远镜"), 5),
            ("statistics", store.statistics, 5),
        ]:
            figures[f"{name}, ms"] = milliseconds(act, rounds)
    figures["peak memory, MB"] = peak_megabytes()
    figures["folder, MB"] = sum(file.stat().st_size for file in folder.iterdir()) / 2**20
    return figures


def run(root, memories, people):
    folder = root / f"{memories}-{people}"
    if not folder.exists():
        build(folder, memories, people)
    command = [sys.executable, "-m", __spec__.name, "--measure", str(folder), str(people)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="build the stores here, and use them again")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(Path(options.measure[0]), int(options.measure[1]))))
        return
    large = options.memories
    with TemporaryDirectory() as scratch:
        columns = {
            f"{memories:,} / {people:,}": run(options.keep or Path(scratch), memories, people)
            for memories, people in [
                (large // 10, large // 1000),
                (large, large // 100),
                (large // 10, 1),
            ]
        }
    print(f"{'memories / people':24}", *(f"{name:>16}" for name in columns))
    for figure in next(iter(columns.values())):
        print(f"{figure:24}", *(f"{column[figure]:16.2f}" for column in columns.values()))


if __name__ == "__main__":
    main()
