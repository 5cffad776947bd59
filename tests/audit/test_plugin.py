"""The reader in the docs, installed as anybody's plugin is."""

import re
from pathlib import Path

from tests.audit.logs import ADVICE, blocks

PAGE = Path(__file__).parents[2] / "docs" / "formats.md"


def test_the_reader_in_the_docs_is_found_through_its_entry_point(audit, tmp_path, monkeypatch):
    [code] = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "guard_irc.py").write_text(code, encoding="utf-8")
    info = tmp_path / "guard_irc-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: guard-irc\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[reply_guard]\nirc = guard_irc\n")
    monkeypatch.syspath_prepend(tmp_path)
    lines = ["<lena> Any tips?", f"<molly> {ADVICE}", "<lena> Flouring now.", f"<molly> {ADVICE}"]
    Path("log").write_text("\n".join([*lines, "* lena has left"]))
    report = audit("log", "--bot", "molly")
    assert (report["files"], report["broken"]) == ({"log": "irc"}, 1)
    assert blocks(report, "line", "user") == [(4, "lena")]
