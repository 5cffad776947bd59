"""Word classes and patterns, kept as data files, one a language.

``Lexicon(folder / "vows")`` reads ``vows.zh.toml`` and ``vows.en.toml``, each on first use::

    [words]      # literal phrases: reported under their class, and usable as {class}
    always = "forever | for all time | until the end"

    [parts]      # pieces of pattern: usable as {name}, never reported
    i_will = "i(?:'ll| will| shall)"

    [patterns]   # regular expressions: reported under their label
    vow = ["{i_will} ~3 (?:stay|be here) ~2 {always}"]

All of it is matched against folded text, so it is written in lower case, simplified script and
half-width punctuation. ``~3`` skips up to three words (in Chinese, characters) within a clause,
and ``~~3`` may cross a comma. An English match never starts or ends inside a word.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import ahocorasick

from guard.errors import GuardError, unknown
from guard.text.language import Language, languages_in
from guard.text.triggers import Need, needs_of, shortest

_TABLES = ("words", "parts", "patterns")
_MACRO = re.compile(r"\{([a-z_]\w*)\}")
_GAP = re.compile(r" ?(~~?)(\d+) ?")
_GAPS = {
    ("zh", "~"): r"[^,;:]{0,%s}?",
    ("zh", "~~"): r".{0,%s}?",
    ("en", "~"): r"(?:[^\w,;:]++\w++){0,%s}?[^\w,;:]++",
    ("en", "~~"): r"(?:\W++\w++){0,%s}?\W++",
}
_WORD_EDGE = r"(?!(?<=[a-z0-9])[a-z0-9])"
_ANY_LETTER_FIRST = re.compile(r"^(?:\(\?(?:P<\w+>|:))*(?:\[|\\w|\.|\(\?<?[=!])")
_WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyz0123456789")
_TOO_COMMON = 2  # One or two letters are in every text: looking for them costs more than it saves.


class Hit(NamedTuple):
    """A word of a class, or a match of a pattern, with its offsets in the folded text."""

    label: str
    start: int
    end: int
    text: str
    match: re.Match[str] | None = None
    """For a pattern's named groups. Its offsets count from the start of the scanned piece."""


class Lexicon:
    """The word classes and patterns of one subject, in each language that has a file."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem
        self._files: dict[Language, _LexiconFile] = {}

    def scan(self, folded: str, offset: int = 0) -> list[Hit]:
        """Every hit in a sentence or clause, overlapping ones too; words before patterns."""
        hits = []
        for language in languages_in(folded):
            hits += self._file(language).scan(folded, offset)
        return hits

    def labels(self, folded: str) -> set[str]:
        """The classes and pattern labels that occur in a sentence or clause."""
        return {hit.label for hit in self.scan(folded)}

    def classes(self, language: Language) -> dict[str, Need]:
        """The ``[words]`` table of one language."""
        return self._file(language).words

    def _file(self, language: Language) -> "_LexiconFile":
        if language not in self._files:
            path = self._stem.with_name(f"{self._stem.name}.{language}.toml")
            self._files[language] = _LexiconFile(path, language)
        return self._files[language]


class _LexiconFile:
    def __init__(self, path: Path, language: Language) -> None:
        self.path, self.language = path, language
        tables = _read_tables(path)
        self.words = {label: _phrases(listed) for label, listed in tables["words"].items()}
        self._parts = {name: "|".join(_listed(part)) for name, part in tables["parts"].items()}
        self._macro_needs: dict[str, Sequence[Need]] = {n: [w] for n, w in self.words.items()}
        self.patterns = [
            _Pattern(self, label, source)
            for label, sources in tables["patterns"].items()
            for source in _listed(sources)
        ]
        self._index()

    def _index(self) -> None:
        """Sets of needs and of patterns are bits in integers, so that a scan mostly ORs them."""
        labels: dict[str, list[str]] = defaultdict(list)
        for label, phrases in self.words.items():
            for phrase in phrases:
                labels[phrase].append(label)
        bits: dict[Need, int] = {}
        woken_by: dict[Need, int] = defaultdict(int)
        self._always_awake = 0
        for number, pattern in enumerate(self.patterns):
            for need in pattern.needs:
                pattern.need_bits |= bits.setdefault(need, 1 << len(bits))
            if pattern.needs:
                woken_by[pattern.needs[0]] |= 1 << number
            else:
                self._always_awake |= 1 << number
        meets: dict[str, int] = defaultdict(int)
        wakes: dict[str, int] = defaultdict(int)
        for need, bit in bits.items():
            woken = woken_by[need]
            for literal in need:
                meets[literal] |= bit
                wakes[literal] |= woken
        self._automaton = ahocorasick.Automaton()
        for literal in {"\0", *labels, *meets}:  # It refuses to be empty; no folded text has a NUL.
            spelt = literal[0] in _WORD_CHARACTERS or literal[-1] in _WORD_CHARACTERS
            entry = (literal, labels.get(literal), spelt, meets[literal], wakes[literal])
            self._automaton.add_word(literal, entry)
        self._automaton.make_automaton()

    def scan(self, folded: str, offset: int) -> list[Hit]:
        hits, met, awake = [], 0, self._always_awake
        for last, (literal, labels, spelt, meets, wakes) in self._automaton.iter(folded):
            met |= meets
            awake |= wakes
            if labels:
                start, end = last + 1 - len(literal), last + 1
                if not (spelt and (_inside_word(folded, start) or _inside_word(folded, end))):
                    for label in labels:
                        hits.append(Hit(label, start + offset, end + offset, literal))
        while awake:
            pattern = self.patterns[(awake & -awake).bit_length() - 1]
            awake &= awake - 1
            if pattern.need_bits & met == pattern.need_bits:
                pattern.add_hits(folded, offset, hits)
        return hits

    def macro_needs(self, name: str) -> Sequence[Need]:
        if name not in self._macro_needs:
            if name not in self._parts:
                known = [*self.words, *self._parts]
                raise GuardError(f"{self.path}: {unknown('class or part', name, known)}")
            self._macro_needs[name] = needs_of(self._parts[name], self.macro_needs)
        return self._macro_needs[name]

    def expand(self, source: str) -> str:
        """The regular expression that a pattern's gaps and macros stand for."""
        source = _GAP.sub(lambda gap: _GAPS[self.language, gap[1]] % gap[2], source)
        return _MACRO.sub(lambda macro: f"(?:{self._expand_macro(macro[1])})", source)

    def _expand_macro(self, name: str) -> str:
        if name in self._parts:
            return self.expand(self._parts[name])
        longest_first = sorted(self.words[name], key=lambda phrase: (-len(phrase), phrase))
        return "|".join(map(re.escape, longest_first))


class _Pattern:
    def __init__(self, file: _LexiconFile, label: str, source: str) -> None:
        self.file, self.label, self.source = file, label, source
        self.needs = [n for n in needs_of(source, file.macro_needs) if shortest(n) > _TOO_COMMON]
        self.need_bits = 0

    def add_hits(self, folded: str, offset: int, hits: list[Hit]) -> None:
        position = 0
        while position <= len(folded) and (match := self.compiled.search(folded, position)):
            start, end = match.span()
            if _inside_word(folded, start) and self.file.language == "en":
                position = start + 1
            else:
                hits.append(Hit(self.label, start + offset, end + offset, match[0], match))
                position = max(end, start + 1)

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        expression = self.file.expand(self.source)
        if self.file.language == "en":
            # Without a test in front, the engine skips ahead to a likely first letter, and
            # `add_hits` makes the test. An opening that any letter suits gains nothing by that.
            front = _WORD_EDGE if _ANY_LETTER_FIRST.search(expression) else ""
            expression = f"{front}(?:{expression}){_WORD_EDGE}"
        try:
            return re.compile(expression)
        except re.error as error:
            where = f"{self.file.path}: patterns.{self.label}"
            raise GuardError(f"{where}: {error.msg} in {self.source!r}") from None


def _read_tables(path: Path) -> dict[str, dict[str, str | list[str]]]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise GuardError(f"{path}: {error}") from None
    for name in tables.keys() - _TABLES:
        raise GuardError(f"{path}: {unknown('table', name, _TABLES)}")
    return {name: tables.get(name, {}) for name in _TABLES}


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _phrases(listed: str | list[str]) -> Need:
    """Phrases are parted by ``|`` or by line breaks."""
    phrases = "|".join(_listed(listed)).replace("\n", "|").split("|")
    return frozenset(map(str.strip, phrases)) - {""}


def _inside_word(folded: str, position: int) -> bool:
    return (
        0 < position < len(folded)
        and folded[position] in _WORD_CHARACTERS
        and folded[position - 1] in _WORD_CHARACTERS
    )
