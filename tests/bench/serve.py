"""The server under load, on loopback: ``python -m tests.bench.serve [--seconds 60]``."""

import argparse
import asyncio
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from guard import Store
from guard.evaluation.cases import LABEL_KEYS
from tests.bench.verify import CORPORA, TYPICAL, turns

CLIENTS, WARM_UP = 64, 700


class Client:
    """Just enough HTTP to leave the processor to the server."""

    async def connect(self, port):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def call(self, method, path, body=b""):
        head = f"{method} {path} HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-type: application/json\r\n"
        self.writer.write(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
        headers = await self.reader.readuntil(b"\r\n\r\n")
        answer = await self.reader.readexactly(
            int(re.search(rb"content-length: (\d+)", headers)[1])
        )
        assert headers[9:10] == b"2", answer
        return answer


def bodies(language, count, transcripts=()):
    typical = itertools.islice(turns(language, TYPICAL[language], transcripts), count)
    return [json.dumps(turn, ensure_ascii=False).encode() for turn in typical]


def short_bodies(count):
    """The clean cases of the corpora: a reply of a sentence or two, and a few sources."""
    paths = sorted(CORPORA.glob("train/[0-9]-*.jsonl"))
    rows = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    clean = [row for row in rows if row["expect"] == "pass"]
    random.Random(0).shuffle(clean)
    turns = ({key: row[key] for key in row.keys() - LABEL_KEYS} for row in clean[:count])
    return [json.dumps(turn, ensure_ascii=False).encode() for turn in turns]


async def throughput(port, name, requests):
    pending = iter(requests)
    clients = [await Client().connect(port) for _ in range(4)]

    async def drain(client, pending):
        for body in pending:
            await client.call("POST", "/v1/verify", body)

    await drain(clients[0], itertools.islice(pending, WARM_UP))
    started = time.perf_counter()
    await asyncio.gather(*(drain(client, pending) for client in clients))
    rate = (len(requests) - WARM_UP) / (time.perf_counter() - started)
    print(f"{name}: {rate:.0f} verifications a second")


async def megabytes(port):
    metrics = await (await Client().connect(port)).call("GET", "/metrics")
    found = re.search(rb"^process_resident_memory_bytes (\S+)", metrics, re.MULTILINE)
    return round(float(found[1]) / 2**20) if found else None


async def soak(port, seconds):
    pending = itertools.cycle(bodies("zh", 2000) + bodies("en", 2000))
    deadline, written, sizes = time.monotonic() + seconds, [], []

    async def work(number):
        client = await Client().connect(port)
        while time.monotonic() < deadline:
            memory = {
                "text": f"Visited stall {time.monotonic_ns()}",
                "kind": "event",
                "user": f"u{number}",
            }
            written.append(
                json.loads(await client.call("POST", "/v1/memories", json.dumps(memory).encode()))[
                    "id"
                ]
            )
            await client.call("POST", "/v1/verify", next(pending))

    async def watch():
        for _ in range(6):
            await asyncio.sleep(seconds / 6)
            sizes.append(await megabytes(port))

    await asyncio.gather(watch(), *map(work, range(CLIENTS)))
    print(f"{CLIENTS} clients for {seconds} s: {len(written):,} writes and verifications, no error")
    print(f"resident memory, at six even times: {sizes} MB")
    return written


async def library(port):
    client = await Client().connect(port)
    for path in (
        "statistics",
        "people?limit=15",
        "memories",
        "memories?search=stall+7",
        "memories?order=weight",
    ):
        started = time.perf_counter()
        await client.call("GET", f"/v1/{path}")
        print(f"  /v1/{path}: {(time.perf_counter() - started) * 1000:.0f} ms")


def fill(folder, count):
    rows = [
        {
            "id": f"m{n:07}",
            "text": f"Visited stall {n}",
            "kind": "event",
            "user": f"p{n % 1000}",
            "at": "2026-01-01T00:00Z",
        }
        for n in range(count)
    ]
    with Store(folder) as store:
        store.import_(store.export() | {"memories": rows}, apply=True, replace=True)


def serving(folder):
    command = [sys.executable, "-m", "guard", "serve", "--dir", folder, "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    return server, int(re.search(r":(\d+)/", server.stdout.readline())[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", nargs="*", type=Path, help="as for tests.bench.verify")
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument(
        "--library", type=int, metavar="N", help="only time the console's queries on N memories"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.library:
            fill(folder, options.library)
        server, port = serving(folder)
        try:
            if options.library:
                asyncio.run(library(port))
                return
            for language in TYPICAL:
                typical = bodies(language, 3000, options.transcripts)
                asyncio.run(throughput(port, f"typical turns, {language}", typical))
            asyncio.run(throughput(port, "labelled cases", short_bodies(3000)))
            written = asyncio.run(soak(port, options.seconds))
        finally:
            server.kill()
            server.wait()
        with Store(Path(folder), readonly=True) as store:
            lost = len(written) - sum(
                store.get(memory_id) is not None for memory_id in set(written)
            )
        print(f"lost, after the server was killed: {lost}")


if __name__ == "__main__":
    main()
