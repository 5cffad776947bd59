"""A first sieve: whether a text may speak of a gist, at a fraction of the cost of reading it."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from guard.claims.commitments.gists import HABITS, Gist
from guard.claims.concepts import vocabulary
from guard.text import HAN, Language, Text, stem

_WORD = re.compile("[a-z]{2,}")
_HAN_RUN = re.compile(f"[{HAN}]+")
_SHORT = 40  # In a short text, one character of a word is reason enough to read it.
_LANGUAGES: tuple[Language, ...] = ("zh", "en")


def tokens(text: Text) -> set[str]:
    """A text's stems, characters and pairs of characters. Pass it to `Text.read`."""
    return tokens_in(text.folded)


def tokens_in(folded: str) -> set[str]:
    """The tokens of some folded words."""
    found = set(map(_root, set(_WORD.findall(folded))))
    for run in _HAN_RUN.findall(folded):
        found.update(run, map(str.__add__, run, run[1:]))
        if len(folded) < _SHORT:
            found.update(f"~{character}" for character in run)
    return found


def spellings(gist: Gist) -> set[str]:
    """The tokens of which a text has one if it names a thing of the gist, in any wording."""
    return set[str]().union(*(_spellings(t.text, t.key, t.implied) for t in gist.things))


@lru_cache(maxsize=4096)
def _spellings(word: str, key: str, implied: frozenset[str]) -> frozenset[str]:
    own, narrower = _forms()
    forms = [
        word,
        *narrower.get(key, ()),
        *(form for each in implied for form in own.get(each, ())),
    ]
    found = {token for form in forms for token in _tokens_of(form)}
    return frozenset(found if word.isascii() else found | {f"~{character}" for character in word})


def _tokens_of(form: str) -> list[str]:
    if words := _WORD.findall(form):
        return [_root(max(words, key=len))]
    return list(map(str.__add__, form, form[1:])) or [form]


@lru_cache(maxsize=16384)
def _root(word: str) -> str:
    return stem(vocabulary().irregular.get(word, word))


@cache
def _forms() -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """By concept, its own forms, and those of all that is a kind of it."""
    table = vocabulary()
    own, narrower = defaultdict(list), defaultdict(list)
    for form, concept in table.forms.items():
        own[concept.key].append(form)
        for key in table.implied(concept.key) - {concept.key}:
            narrower[key].append(form)
    for language in _LANGUAGES:
        for habit, forms in HABITS.classes(language).items():
            own[habit] += forms
    return dict(own), dict(narrower)
