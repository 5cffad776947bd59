"""A conversation's sources, kept so that a claim costs the same however many there are."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache

from guard.claims.concepts import vocabulary
from guard.claims.sources import Person, Source
from guard.text import HAN, Text, analyse, stem

_RECENT = 12  # So many sources are simply read through; older ones are found by their words.
_LATEST = 2  # Of those, so many for each person and term.
_RUN = re.compile(f"[{HAN}]+|[a-z]+")
_UNREAD = Text("")


class Archive:
    """Sources in order. An old one is indexed by its spelling, and read only when it is found."""

    def __init__(self) -> None:
        self.talk = 0
        """How much people have written, in bytes."""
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
            if source.kind == "message":
                self.talk += len(source.text.folded.encode(errors="replace"))
            self._recent.append(source)
            if len(self._recent) > _RECENT:
                oldest = self._recent.pop(0)
                self._old.append((oldest.text.folded, replace(oldest, text=_UNREAD)))

    def search(self, keys: Collection[str], *, loosely: bool = False) -> list[Source]:
        """The sources that may have any of the keys, oldest first; of the old, only the latest.

        With ``loosely``, all the recent ones come too.
        """
        wanted = [_spellings().get(key) or _pieces(key, singles=False) for key in keys]
        with self._lock:
            self._post()
            found = {number for pieces in wanted for number in self._latest(pieces)}
            older = [self._old[number] for number in sorted(found)]
            recent = list(self._recent)
        if not loosely:
            akin = {root for key in keys for root in _roots(key)}
            recent = [source for source in recent if _resembles(source.text, wanted, akin)]
        return [replace(source, text=analyse(words)) for words, source in older] + recent

    def _latest(self, pieces: set[str]) -> Iterable[int]:
        for postings in self._postings.values():
            listed = [postings[piece][-_LATEST:] for piece in postings.keys() & pieces]
            yield from sorted(set().union(*listed))[-_LATEST:]

    def _post(self) -> None:
        for number in range(self._posted, len(self._old)):
            words, source = self._old[number]
            postings = self._postings.setdefault(source.person, defaultdict(list))
            for piece in _pieces(words):
                postings[piece].append(number)
        self._posted = len(self._old)


def _roots(key: str) -> Iterable[str]:
    return [key[:4]] if key.isascii() else key


def _resembles(text: Text, wanted: list[set[str]], roots: set[str]) -> bool:
    if any(root in text.folded for root in roots):
        return True
    pieces = text.read(_read_pieces)
    return not all(map(pieces.isdisjoint, wanted))


def _read_pieces(text: Text) -> set[str]:
    return _pieces(text.folded)


def _pieces(folded: str, *, singles: bool = True) -> set[str]:
    """English stems, and Chinese characters singly and in pairs."""
    irregular = vocabulary().irregular
    pieces: set[str] = set()
    for run in _RUN.findall(folded):
        if run.isascii():
            pieces.add(stem(irregular.get(run, run)))
        else:
            pieces.update(run if singles or len(run) == 1 else "", map(str.__add__, run, run[1:]))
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
