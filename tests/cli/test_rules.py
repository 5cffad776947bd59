from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"


def test_it_lists_and_explains(guard):
    assert "repetition/parrot" in guard("rules").out
    explained = guard("rules", "loop").out
    assert "reply: The shop opens soon" in explained
    assert "repetition/echo" not in explained


def test_a_misspelt_name_gets_the_nearest(guard):
    assert "did you mean 'parrot'" in guard("rules", "parot").err


def test_the_docs_page_is_up_to_date(guard):
    assert guard("rules", "--markdown").out == PAGE.read_text(encoding="utf-8"), "run: make docs"
