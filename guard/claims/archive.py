"""A conversation's sources, kept so that a claim costs the same however many there are."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from guard.claims.concepts import vocabulary
from guard.claims.sources import Person, Source
from guard.text import HAN, Text, analyse, stem

_RECENT = 16  # So many sources are simply read through; older ones are found by their words.
_LATEST = 4  # Of those, so many for each person and term.
_RUN = re.compile(f"[{HAN}]+|[a-z]+")
_UNREAD = Text("")


class Archive:
    """Sources in order. An old one is indexed by its spelling, and read only when it is found."""

    def __init__(self) -> None:
        self._recent: list[Source] = []
        self._old: list[tuple[str, Source]] = []
        self._posted = 0
        self._postings: dict[Person | None, dict[str, list[int]]] = {}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._old) + len(self._recent)

    def add(self, source: Source) -> None:
        """Take in the newest source."""
        with self._lock:
            self._recent.append(source)
            if len(self._recent) > _RECENT:
                oldest = self._recent.pop(0)
                self._old.append((oldest.text.folded, replace(oldest, text=_UNREAD)))

    def search(self, keys: Iterable[str]) -> list[Source]:
        """The recent sources, after each person's latest older ones with any of the keys."""
        with self._lock:
            if not self._old:
                return list(self._recent)
            self._post()
            found = {number for key in keys for number in self._latest(key)}
            older = [self._old[number] for number in sorted(found)]
            return [replace(s, text=analyse(words)) for words, s in older] + self._recent

    def _latest(self, key: str) -> Iterable[int]:
        spellings = _spellings().get(key) or {key if key.isascii() else key[:2]}
        for postings in self._postings.values():
            listed = [postings[piece][-_LATEST:] for piece in postings.keys() & spellings]
            yield from sorted(set().union(*listed))[-_LATEST:]

    def _post(self) -> None:
        for number in range(self._posted, len(self._old)):
            words, source = self._old[number]
            postings = self._postings.setdefault(source.person, defaultdict(list))
            for piece in _pieces(words):
                postings[piece].append(number)
        self._posted = len(self._old)


def _pieces(folded: str) -> set[str]:
    """English stems, and Chinese characters singly and in pairs."""
    irregular = vocabulary().irregular
    pieces: set[str] = set()
    for run in _RUN.findall(folded):
        if run.isascii():
            pieces.add(stem(irregular.get(run, run)))
        else:
            pieces.update(run, map(str.__add__, run, run[1:]))
    return pieces


@cache
def _spellings() -> dict[str, set[str]]:
    """For each concept, a piece of every form that implies it."""
    table = vocabulary()
    spellings = defaultdict(set)
    for form, concept in table.forms.items():
        piece = stem(max(form.split(), key=len)) if form.isascii() else form[:2]
        for key in table.implied(concept.key):
            spellings[key].add(piece)
    return dict(spellings)
