"""The concept table: which words, in either language, mean the same, and what each is a kind of.

The files in ``vocabulary/`` hold entries, parted by line breaks or semicolons, under a kind::

    [animal]
    dog, pup, puppy 狗 狗狗 < pet      English forms, Chinese forms, and what it implies
    [animal < dog]                     every entry below implies "dog"
    corgi 柯基; beagle 比格
    [stop words]                       each word below stands for itself
    the of 的 了

A concept is known by its first form. A form that is listed twice keeps its first meaning.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from guard.text import HAN, stem

_FOLDER = Path(__file__).with_name("vocabulary")
_FILES = ("people", "places", "things", "actions", "plain")
_CHINESE = re.compile(f"[{HAN}]")
# Other kinds are nouns, for which a stem says too much: "managing" is no manager.
_CONJUGATED = frozenset(
    "relation act outcome vague sport hobby event status condition marital".split()
)


class Concept(NamedTuple):
    key: str
    kind: str


class Vocabulary:
    """Concepts by form. An English form is also found by its stems."""

    def __init__(self) -> None:
        self.forms: dict[str, Concept] = {}
        self.stems: dict[str, Concept] = {}
        self.openers: set[str] = set()
        """The first stem, or the first character, of each form that may span several words."""
        self.irregular = dict(map(str.split, _read("irregular").replace("\n", ",").split(",")))
        self.parents: dict[str, list[str]] = {}
        self._implied: dict[str, frozenset[str]] = {}

    def add(self, kind: str, english: list[str], chinese: list[str], parents: list[str]) -> None:
        concept = Concept((english or chinese)[0], kind)
        self.parents.setdefault(concept.key, parents)
        for form in chinese:
            self.forms.setdefault(form, concept)
            self.openers.add(form[0])
        for form in english:
            self.forms.setdefault(form, concept)
            if " " in form:
                stems = [stem(word) for word in form.split()]
                self.stems.setdefault(" ".join(stems), concept)
                self.openers.add(stems[0])
            elif kind in _CONJUGATED:
                self.stems.setdefault(stem(form), concept)

    def english(self, word: str) -> Concept | None:
        """The concept of a word in any inflection."""
        word = word.removesuffix("'s")
        base = self.irregular.get(word, word)
        found = self.forms.get(word) or self.forms.get(base)
        if not found and word.endswith("s"):
            singulars = (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")
            nouns = (self.forms[form] for form in singulars if form in self.forms)
            found = next((noun for noun in nouns if noun.kind != "stop"), None)
        return found or self.stems.get(stem(base))

    def implied(self, key: str) -> frozenset[str]:
        """A concept and all that it implies: a corgi is a dog, and a pet."""
        if key not in self._implied:
            above = map(self.implied, self.parents.get(key, ()))
            self._implied[key] = frozenset([key]).union(*above)
        return self._implied[key]


@cache
def vocabulary() -> Vocabulary:
    """The table, read on first use."""
    table = Vocabulary()
    for name in _FILES:
        for entry in entries(_read(name)):
            table.add(*entry)
    return table


def entries(source: str) -> Iterator[tuple[str, list[str], list[str], list[str]]]:
    """Each entry's kind, English forms, Chinese forms and parents."""
    kind, shared = "", ""
    for line in source.splitlines():
        if line.startswith("["):
            kind, _, shared = line.strip("[]").partition(" < ")
        elif not line or line.startswith("#"):
            continue
        elif kind.endswith(" words"):
            bare = kind.removesuffix(" words")
            for word in line.split():
                yield (bare, [word], [], []) if word.isascii() else (bare, [], [word], [])
        else:
            for entry in line.split("; "):
                forms, _, parents = entry.partition(" < ")
                first = _CHINESE.search(forms)
                cut = first.start() if first else len(forms)
                yield kind, _listed(forms[:cut]), forms[cut:].split(), _listed(parents, shared)


def _listed(*lists: str) -> list[str]:
    return [item for listed in lists if listed for item in listed.strip().split(", ")]


def _read(name: str) -> str:
    return (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").strip()
