import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import GuardError
from guard.text import Lexicon
from guard.text.triggers import needs_of

ROOT = Path(__file__).parents[2]
SHIPPED = [
    path
    for folder in ("guard", "plugins")
    for path in sorted((ROOT / folder).rglob("*.??.toml"))
    if tomllib.loads(path.read_text(encoding="utf-8")).keys() <= {"words", "parts", "patterns"}
]


@pytest.fixture
def lexicon(tmp_path):
    def write(**files):
        for language, content in files.items():
            (tmp_path / f"toy.{language}.toml").write_text(content, encoding="utf-8")
        return Lexicon(tmp_path / "toy")

    return write


def test_words_parts_and_gaps(lexicon):
    vows = lexicon(
        en="""
        words.always = "forever | for good"
        parts.will = "i(?:'ll| will)"
        patterns.vow = "{will} ~2 stay ~~1 {always}"
        """,
        zh='patterns.vow = "永远~2陪"',
    )
    assert [(hit.label, hit.text) for hit in vows.scan("i'll surely stay, yes, for good")] == [
        ("always", "for good"),
        ("vow", "i'll surely stay, yes, for good"),
    ]
    assert vows.labels("i will, so stay forevermore") == set()
    assert vows.labels("永远都会陪你 for good") == {"vow", "always"}
    assert vows.labels("永远,陪你") == set()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('words.pet = "cat"\npatterns.x = "{pets}"', "did you mean 'pet'"),
        ('patterns.x = "cat[a"', "patterns.x"),
        ('pattern.x = "cat"', "did you mean 'patterns'"),
        ("words = ", "toy.en.toml"),
    ],
)
def test_bad_data_gets_a_good_error(lexicon, content, complaint):
    with pytest.raises(GuardError, match=complaint):
        lexicon(en=content).scan("cat a")


patterns = st.recursive(
    st.sampled_from(["a", "ab", "b", "猫", "[猫狗]", "[ab]", ".", r"\w", "(?!a)", "(?<=b)"]),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map("".join),
        st.tuples(inner, inner).map("(?:{0[0]}|{0[1]})".format),
        st.tuples(inner, st.sampled_from(["?", "*", "+", "{0,2}", "{2}"])).map(
            "({0[0]}){0[1]}".format
        ),
        inner.map("{}b?".format),
    ),
    max_leaves=6,
)


@given(patterns, st.lists(st.text("ab猫狗", max_size=6), min_size=10, max_size=10))
def test_a_trigger_never_hides_a_match(pattern, texts):
    for text in filter(re.compile(pattern).search, texts):
        assert all(any(word in text for word in need) for need in needs_of(pattern, list))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_shipped_pattern_compiles(path):
    name, language, _ = path.name.split(".")
    file = Lexicon(path.with_name(name))._file(language)
    assert all(pattern.compiled.pattern for pattern in file.patterns)
