import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from guard.web.running import listen

SERVE = [sys.executable, "-m", "guard", "serve"]


def refusal(*arguments):
    ran = subprocess.run([*SERVE, *arguments], capture_output=True, text=True, timeout=60)
    assert ran.returncode == 2
    return ran.stderr


def test_another_address_needs_a_token():
    assert "set GUARD_TOKEN" in refusal("--demo", "--host", "0.0.0.0")


def test_a_busy_port_is_named():
    with listen("127.0.0.1", 0) as taken:
        assert "cannot listen" in refusal("--demo", "--port", str(taken.getsockname()[1]))


@pytest.mark.skipif(sys.platform == "win32", reason="a terminated process cannot clean up there")
def test_the_demo_lives_in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen(
        [*SERVE, "--demo", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            assert httpx.get(f"{url}v1/statistics", timeout=30).json()["people"] == 4
            assert list(Path(tmp_path).glob("guard-demo-*"))
        finally:
            server.terminate()
    assert not list(tmp_path.glob("guard-demo-*"))
