"""Whom the names and pronouns of a reply stand for."""

import re
from collections.abc import Mapping

from guard.claims.sources import Person
from guard.text import Span

_MASK = re.compile("qq+")
_HE_OR_SHE = re.compile(r"\bs?he\b")
_VOCATIVE = re.compile(r"(?:^|[,@]|\b(?:hi|hey|and|so) ) ?(qq+)(?=[,:!.?]|$| ?[你您])|(?<=@)(qq+)")


class Naming:
    """A reply with each known name as a run of q's, so that one pattern serves for them all."""

    def __init__(self, own: str, addressee: Person, people: Mapping[str, Person]) -> None:
        self.addressee = addressee
        self.masked = own.replace("qq", "kk")
        self._named: dict[int, Person] = {}
        for name in sorted((name for name in people if name in own), key=len, reverse=True):
            pattern = r"(?<![a-z]){}(?![a-z])" if name.isascii() else "{}"
            self._mask(re.compile(pattern.format(re.escape(name))), people[name])
        # Where a reply names one other person, "he" or "she" after that is that person.
        others = {at: person for at, person in self._named.items() if person != addressee}
        if len(set(others.values())) == 1:
            self._mask(_HE_OR_SHE, others[min(others)], min(others))

    def names_in(self, start: int, end: int) -> dict[Span, Person]:
        """The names within a stretch, in order."""
        masks = _MASK.finditer(self.masked, start, end) if self._named else ()
        return {m.span(): self._named[m.start()] for m in masks if m.start() in self._named}

    def subject(self, start: int, end: int) -> Person | None:
        """The person whom a cue names, unless the name only says who 你 is."""
        for (_, name_end), person in self.names_in(start, end + 1).items():
            return None if self.masked.startswith(("你", "您"), name_end) else person
        return None

    def you(self, start: int, end: int) -> Person:
        """Whom "you" means in a sentence: someone called by name, or else the addressee."""
        called = _VOCATIVE.search(self.masked[start:end]) if self._named else None
        position = start + called.start(called.lastindex or 0) if called else -1
        return self._named.get(position, self.addressee)

    def _mask(self, pattern: re.Pattern[str], person: Person, start: int = 0) -> None:
        def masked(found: re.Match[str]) -> str:
            self._named[start + found.start()] = person
            return "q" * len(found[0])

        self.masked = self.masked[:start] + pattern.sub(masked, self.masked[start:])
