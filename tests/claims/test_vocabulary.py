import pytest

from guard.claims.concepts import vocabulary
from guard.claims.terms import read_terms
from guard.text import analyse, fold


def keys(text):
    return [term.key for term in analyse(text).read(read_terms)]


def test_every_parent_is_a_concept():
    table = vocabulary()
    assert {p for parents in table.parents.values() for p in parents} <= table.parents.keys()


def test_every_form_is_written_as_folded_text_is():
    assert [form for form in vocabulary().forms if fold(form) != form] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("mum", "母亲"),
        ("puppies", "狗狗"),
        ("ice cream", "冰激凌"),
        ("swam", "游泳"),
        ("three", "3"),
    ],
)
def test_synonyms_inflections_and_translations_share_a_key(one, other):
    assert keys(one) == keys(other) != []


def test_a_noun_is_not_found_by_its_stem():
    assert keys("managing") != keys("manager")
