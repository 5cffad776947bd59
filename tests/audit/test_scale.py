import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from guard.audit import parts, run
from tests.audit.logs import blocks, echo, talk, write


@pytest.fixture
def many(guard, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SIZE", 2000)
    return write("log", *(echo() if n % 7 else "broken" for n in range(40)))


def test_processes_give_the_same_output_in_the_same_order(guard, many):
    alone = guard("audit", many, "--json")
    assert '"blocked": 34' in alone.out
    assert guard("audit", many, "--json", "--jobs", "2") == alone


def test_a_dask_cluster_gives_the_same_output(audit, many):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster:
        assert audit(many, "--scheduler", cluster.scheduler_address) == audit(many)
        assert cluster.scheduler.n_tasks > 1


def test_a_long_conversation_is_checked_in_parts_that_overlap(audit, monkeypatch):
    write("log", echo() * 40)
    whole = audit("log")
    monkeypatch.setattr(parts, "PART_SIZE", 12_000)
    cut = audit("log")
    assert (cut["conversations"], cut["replies"]) == (1, 80)
    assert blocks(cut, "turn") == blocks(whole, "turn")


def test_with_known_sources_all_of_the_history_is_searched(audit, monkeypatch):
    monkeypatch.setattr(parts, "PART_SIZE", 2000)
    write("log", talk("我住在杭州", *["好的"] * 40, "你上次说住在杭州"))
    assert audit("log")["unchecked"] == 1
    assert audit("log", "--strict")["checks"]["provenance"] == {"blocked": 0, "noted": 0, "rate": 0}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs process groups")
def test_ctrl_c_stops_cleanly(guard, tmp_path):
    write("log", *[echo()] * 50_000)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    process = subprocess.Popen(
        [sys.executable, "-m", "guard", "audit", "log", "--jobs", "2", "--html", "out.html"],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not any(f.stat().st_size for f in scratch.glob("*/flagged")):
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)
    said = process.communicate(timeout=120)[1].decode()
    assert (process.returncode, said.split()[0], said.count("\n")) == (130, "Stopped", 1)
    assert not Path("out.html").exists()
    assert not list(scratch.iterdir())
