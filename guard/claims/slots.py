"""What a person has only one of at a time, so that a new value takes the place of the old."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from typing import NamedTuple

from guard.claims.propositions import Proposition, read_propositions
from guard.claims.terms import Term
from guard.text import Text

_Filled = Iterator[tuple[str, Sequence[Term]]]

_FAVOURITES = ("colour", "season", "food", "drink", "sport")
_NAMED = ("name", "noun", "word")
_ONE_OF = ("sign", "marital", "year", "diet")
_BIRTH = re.compile("born|出生")
_IS = re.compile(
    r"(?:\b(?:am|is|are|as|became|become)|'m|'re)(?: (?!to|with|by|of)\w+){0,4} $"
    r"|[是当做]|[成作身]为|转行"
)
_AT = re.compile(r"(?:\b(?:at|for|joined)(?: an?| the)? |在|去|到|入职|加入|进)了?(?:一家)?$")
_IN = re.compile(
    r"(?:\b(?:am|is|are)|'m|'re)(?: now| currently| still)? in $"
    r"|^(?:[我你她他]|用户)人?(?:现在|目前)?在$"
)


class Slot(NamedTuple):
    """An attribute, and the terms that fill it."""

    name: str
    fillers: tuple[Term, ...]

    def agrees_with(self, other: "Slot") -> bool:
        """Whether the two could be one value, as Pudong and Shanghai could."""
        return any(_alike(ours, theirs) for ours in self.fillers for theirs in other.fillers)


def read_slots(text: Text) -> list[tuple[Proposition, Slot]]:
    """Each slot that a text fills, with the clause that fills it. Pass it to `Text.read`."""
    propositions = text.read(read_propositions)
    return [(read, slot) for read in propositions for slot in slots_of(read, text.folded)]


def slots_of(proposition: Proposition, folded: str) -> list[Slot]:
    """The attributes to which a proposition gives a present value."""
    if "planned" in proposition.marks:
        return []
    terms = [t for t in proposition.terms if proposition.holds(t) and t not in proposition.about]
    # What follows another being is said of them: "has a sister who lives in Leeds".
    being = next((at for at, term in enumerate(terms) if term.is_being), len(terms))
    clause = _Clause(terms[:being], proposition, folded)
    filled = chain(clause.places(), clause.work(), clause.traits())
    return [Slot(name, tuple(fillers)) for name, fillers in filled if fillers]


class _Clause:
    """The terms that a clause holds of its subject. Each method names slots and their fillers."""

    def __init__(self, terms: Sequence[Term], proposition: Proposition, folded: str) -> None:
        self.terms, self.start, self.folded = terms, proposition.start, folded
        self.keys = {term.key: term for term in terms}
        self.present = "past" not in proposition.marks

    def places(self) -> _Filled:
        places = self._of("place")
        verb = self.keys.get("move") or self.keys.get("live")
        if origin := self.keys.get("hometown"):
            slot = "birthplace" if _BIRTH.search(origin.text) else "hometown"
            yield slot, places or self._of("name", after=origin)
        elif verb and (verb.key == "move" or self.present):
            named = self._of("name", "noun", after=verb)
            yield "home", places or [term for term in named if _is_address(term, self._lead(term))]
        elif places and self.present and not verb:
            yield "hometown", [term for term in places if self._is_origin(term)]
            if self.terms[-1] in places and _IN.search(self._lead(places[0])):
                yield "home", places[:1]

    def work(self) -> _Filled:
        if self.present or "work" in self.keys:
            yield "job", [term for term in self._of("job") if _IS.search(self._lead(term))]
        if "work" in self.keys:
            employers = self._of("venue", "brand", "name", "noun")
            yield "employer", list(dropwhile(lambda t: not _AT.search(self._lead(t)), employers))
        if "study" in self.keys and self.keys["study"].text.startswith(("major", "专业", "主修")):
            yield "major", self._of("field", "job", "language")

    def traits(self) -> _Filled:
        if "name" in self.keys and self.terms[0].key in ("name", "like", "use"):
            yield "name", self._of(*_NAMED, after=self.keys["name"])
        for term in self._of(*_FAVOURITES) if "favourite" in self.keys else ():
            if term.key != term.kind:
                yield f"favourite {term.kind}", [term]
        if len(self.terms) > 2 and self.terms[0].key == "favourite":
            sort, chosen = self.terms[1:3]  # 最喜欢的歌手是……
            if chosen.is_open and self.folded[sort.end : chosen.start].strip() in ("是", "is"):
                yield f"favourite {sort.key}", [chosen]
        for term in self._of(*_ONE_OF):
            yield term.kind, self._of(term.kind)

    def _of(self, *kinds: str, after: Term | None = None) -> list[Term]:
        start = after.end if after else 0
        return [term for term in self.terms if term.kind in kinds and term.start >= start]

    def _lead(self, term: Term) -> str:
        return self.folded[self.start : term.start]

    def _is_origin(self, place: Term) -> bool:
        native = place.text.endswith("人") or self.folded.startswith("人", place.end)
        return native or self._lead(place).endswith("from ")


def _is_address(term: Term, lead: str) -> bool:
    if term.text.isascii():
        return term.kind == "name" and lead.endswith((" in ", " to "))
    return len(term.text) > 2 and term.text[-1] in "市县州国" and "城" not in term.text


def _alike(a: Term, b: Term) -> bool:
    return a.key in b.implied or b.key in a.implied or a.text in b.text or b.text in a.text
