import pytest
from hypothesis import given

from guard.text import Text, fold
from tests.text.strategies import awkward_text


def test_folding_unifies_width_case_script_and_accents():
    assert fold("妳住臺北，ＯＫ\u200b？ **Café**  cafe\u0301") == "你住台北,ok? cafe cafe"


def test_spans_lead_back_to_the_text_as_given():
    text = Text("😀\u200b**妳**住\u200d在臺北\r\n嗎")
    start = text.folded.index("住在台北")
    assert text.original(start, start + 4) == "住\u200d在臺北"


@given(awkward_text)
def test_every_offset_is_true(raw):
    text = Text(raw)
    assert len(text.own) == len(text.prose) == len(text.folded)
    for position, character in enumerate(text.folded):
        assert fold(text.original(position, position + 1)) == character
    for piece in [*text.sentences, *text.clauses, *text.words]:
        assert piece.start < piece.end
        assert text.folded[piece.start : piece.end] == piece.text


@pytest.mark.parametrize(
    ("raw", "clauses"),
    [
        (
            "Dr. Wu paid 1,200.50 at 3:30, but left. Why?",
            ["dr. wu paid 1,200.50 at 3:30", "but left", "why"],
        ),
        ("下班了 好累，（叹气）吃啥～", ["下班了", "好累", "叹气", "吃啥"]),
        ("他说“别去，真的”。", ["他说“别去,真的”"]),
        ("……", []),
    ],
)
def test_clauses(raw, clauses):
    assert [clause.text for clause in Text(raw).clauses] == clauses


@pytest.mark.parametrize(
    ("raw", "mark", "expected"),
    [
        ("好啊，如果你住上海，就近了。你呢", "supposed", [False, True, True, False]),
        ("如果我没记错，你住上海", "supposed", [False, False]),
        ("你不喜欢，但特别不错", "negated", [True, False]),
        ("你养猫吗，我很好奇", "asked", [True, False]),
        ("Nice, how was Paris?", "asked", [False, True]),
        ("Maybe so. It isn't far", "hedged", [True, False]),
        ("Well, she said go, now. Fine", "reported", [False, True, True, False]),
    ],
)
def test_scope(raw, mark, expected):
    assert [getattr(clause, mark) for clause in Text(raw).clauses] == expected


@pytest.mark.parametrize(
    ("raw", "is_own"),
    [
        ('He wrote "forever" there', False),
        ("Use `forever` here", False),
        ("```\nforever", False),
        ("> forever\nno", False),
        ('Tell her:\n"Yours forever"', False),
        ('*smiles* "Yours forever."', True),
        ("It's forever, isn't it", True),
    ],
)
def test_code_and_quotations_are_not_the_writers_own(raw, is_own):
    assert ("forever" in Text(raw).own) is is_own


@pytest.mark.parametrize(
    ("raw", "language"),
    [
        ("明天的 presentation 加油(｡･ω･｡)ノ", "zh"),
        ("The word 猫 means cat", "en"),
        ("ok lol", "en"),
        ("Das ist eine sehr gute Idee", "other"),
        ("오늘 날씨가 좋네요", "other"),
        ("👍 123", None),
    ],
)
def test_language(raw, language):
    assert Text(raw).language == language


def test_a_text_without_punctuation_is_still_cut_short():
    assert max(len(sentence.text) for sentence in Text("啊" * 5000).sentences) == 500
