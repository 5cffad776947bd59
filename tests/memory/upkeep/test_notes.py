import os
import time

import pytest

from guard import Compressor, GuardError

DIARY = """# 周三

今天给客户演示新版本。早饭吃得很匆忙，地铁上人也特别多，一路都在想别的事情。我以为测试环境和线上是一样的。
会议室的投影仪又调了很久，大家闲聊了一阵天气和假期的安排。结果演示到一半接口全挂了。中午随便吃了碗面，下午一直在开会。
以后演示前先在线上走一遍。晚饭后散了很久的步，路过的那家花店已经关门了，回到家又看了两集电视剧才睡。
"""
RAMBLE = "# Garden\n\n" + (
    "The tomatoes in the garden need more water in July. It was hot all afternoon. "
    "We sat outside and talked about nothing much for hours, and the neighbours came by. "
    "Somebody brought lemonade and a deck of cards, and the evening went on for a long while.\n"
)
CASE = "情境：上线\n判断：可以\n后果：宕机\n修正：先灰度\n核心是慢一点"


@pytest.fixture
def notes(tmp_path):
    def write(name, text, days=0, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        os.utime(path, (time.time() - days * 86400,) * 2)
        return path

    return write


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_analysis_scores_and_writes_nothing(tmp_path, notes):
    notes("case.md", CASE)
    notes("old/ramble.md", RAMBLE, days=100)
    notes(".hidden/x.md", RAMBLE)
    before = snapshot(tmp_path)
    rows = Compressor(tmp_path).analyze().rows
    assert [(row.name, row.value, row.grade, row.stale) for row in rows] == [
        ("case.md", 1.0, "high", False),
        ("old/ramble.md", 0.1, "low", True),
    ]
    assert Compressor(tmp_path).compress("delete").changes
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_diary_becomes_its_own_four_sentences_and_comes_back(tmp_path, notes, encoding):
    path = notes("day.md", DIARY.replace("\n", "\r\n"), days=10, encoding=encoding)
    original, touched = path.read_bytes(), path.stat().st_mtime
    compressor = Compressor(tmp_path)
    assert compressor.compress("case", apply=True).reduction > 0.1
    assert path.read_text(encoding="utf-8").splitlines()[:6] == [
        "# 周三",
        "",
        "- 情境：今天给客户演示新版本。",
        "- 判断：我以为测试环境和线上是一样的。",
        "- 后果：结果演示到一半接口全挂了。",
        "- 修正：以后演示前先在线上走一遍。",
    ]
    assert compressor.compress("case", apply=True).backup is None
    assert compressor.rollback().changes
    assert path.read_bytes() != original
    for _ in range(2):
        compressor.rollback(apply=True)
        assert (path.read_bytes(), path.stat().st_mtime) == (original, touched)


def test_a_summary_is_one_sentence_and_its_source(tmp_path, notes):
    notes("garden.md", RAMBLE)
    (row,) = Compressor(tmp_path).compress("summary").changes
    title, sentence, source, _ = row.text.split("\n\n")
    assert (title, source) == ("# Garden", "Source: garden.md")
    assert sentence in RAMBLE


@pytest.mark.parametrize(
    ("mode", "text", "reason"),
    [
        ("case", RAMBLE, "lacks the four parts"),
        ("summary", RAMBLE + "But none of it happened.", "lacks a sentence true on its own"),
        ("summary", RAMBLE + "- [ ] buy seeds", "open task"),
        ("summary", CASE, "high value"),
        ("summary", "Water the tomatoes daily.", "short already"),
        ("delete", RAMBLE, "touched within 90 days"),
    ],
)
def test_what_cannot_be_shortened_truthfully_is_left_alone(tmp_path, notes, mode, text, reason):
    notes("note.md", text)
    (row,) = Compressor(tmp_path).compress(mode, apply=True).rows
    assert row.action == "keep"
    assert reason in row.reason


def test_a_models_invention_is_not_taken(tmp_path, notes):
    notes("garden.md", RAMBLE)
    compressor = Compressor(tmp_path, llm=lambda messages: "The cucumbers won a prize in Paris.")
    assert "Paris" not in compressor.compress("summary").changes[0].text


def test_a_rollback_restores_the_deleted_and_keeps_later_edits(tmp_path, notes):
    deleted, edited = notes("a.md", RAMBLE, days=99), notes("b.md", RAMBLE, days=99)
    compressor = Compressor(tmp_path)
    compressor.compress("delete", apply=True)
    assert not deleted.exists()
    edited.write_text("new thoughts")
    report = compressor.rollback(apply=True)
    assert (deleted.read_text(), edited.read_text()) == (RAMBLE, "new thoughts")
    assert "edited since" in report.markdown()


def test_bad_requests_are_named(tmp_path):
    with pytest.raises(GuardError, match="no such folder"):
        Compressor(tmp_path / "missing")
    with pytest.raises(GuardError, match="did you mean 'summary'"):
        Compressor(tmp_path).compress("sumary")
    with pytest.raises(GuardError, match="nothing was compressed"):
        Compressor(tmp_path).rollback()


def test_a_case_keeps_untidy_front_matter_and_drops_the_paragraph_after_it(tmp_path):
    head = "--- \ntags: [ops]\n--- \n# Friday"
    case = "情境：周五改了配置。\n判断：没问题。\n后果：服务挂了。\n修正：先测试。\n"
    note = tmp_path / "friday.md"
    note.write_text(f"{head}\n\n{case}\n" + "别的事都不要紧。" * 30, encoding="utf-8")
    assert Compressor(tmp_path).compress("case", apply=True).changes
    assert note.read_text(encoding="utf-8").startswith(head)
    assert "别的事" not in note.read_text(encoding="utf-8")
