import gzip

import pytest

from guard.errors import GuardError
from guard.files import UNDECODABLE, open_text, read_text

CHINESE = "小禾: 书架太乱了，从哪儿下手？\n茉莉: 先把书全部取下来，常看的放在齐眼的那一层。\n"
ENGLISH = "Zoë: I’m at the café — join me?\nMolly: I can’t, but tell me how it is.\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030")),
        *((ENGLISH, name) for name in ("utf-16-be", "utf-32", "cp1252")),
        ("她住在杭州\n", "gb18030"),
        ("我們明天下午在圖書館見面，記得帶學生證。\n", "big5"),
        ("😀🎉\x1b[31m👍\n", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, text, encoding, pack):
    path = tmp_path / "saved"
    path.write_bytes(pack(text.replace("\n", "\r\n").encode(encoding)))
    assert read_text(path) == text


@pytest.mark.parametrize("padding", ["", "a"])
def test_the_sample_may_end_inside_a_character(tmp_path, padding):
    text = padding + CHINESE * 14_000
    (tmp_path / "long").write_bytes(text.encode("gb18030"))
    assert read_text(tmp_path / "long") == text


def test_damage_is_an_error_unless_it_is_to_be_marked(tmp_path):
    path = tmp_path / "damaged"
    path.write_bytes(CHINESE.encode() + b"\xff")
    with pytest.raises(GuardError, match="not text"):
        read_text(path)
    with open_text(path, mark_damage=True) as stream:
        assert stream.read() == CHINESE + UNDECODABLE


def test_a_missing_file_and_a_cut_archive_are_named(tmp_path):
    with pytest.raises(GuardError, match="absent"):
        read_text(tmp_path / "absent")
    (tmp_path / "cut.gz").write_bytes(gzip.compress(CHINESE.encode())[:-12])
    with pytest.raises(GuardError, match=r"cut\.gz: the archive is damaged"):
        read_text(tmp_path / "cut.gz")
