"""What a person has only one of at a time, so that a new value takes the place of the old."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guard.claims.propositions import Proposition, read_propositions
from guard.claims.terms import Term
from guard.text import Text

_NAMED = ("name", "noun", "word")
_ONE_OF = ("sign", "marital", "year", "diet")
_BIRTH = re.compile("born|出生")
_IS = re.compile(
    r"(?:\b(?:am|is|are|as|became|become)|'m|'re)(?: (?!to|with|by|of)\w+){0,4} $|[是当做]|成为|转行"
)
_AT = re.compile(r"(?:\b(?:at|for|joined)(?: an?| the)? |在|去|到|入职|加入|进)了?(?:一家)?$")
_IN = re.compile(
    r"(?:\b(?:am|is|are|'m|'re)(?: now| currently| still)? in |^(?:[我你她他]|用户)人?(?:现在|目前)?在)$"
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
    filled = _filled(terms[:being], folded, proposition)
    return [Slot(name, tuple(fillers)) for name, fillers in filled if fillers]


def _filled(
    terms: Sequence[Term], folded: str, proposition: Proposition
) -> Iterator[tuple[str, Sequence[Term]]]:
    keys = {term.key: term for term in terms}
    places = [term for term in terms if term.kind == "place"]

    def lead(term: Term) -> str:
        return folded[proposition.start : term.start]

    def after(key: str, *kinds: str) -> list[Term]:
        return [term for term in terms if term.start >= keys[key].end and term.kind in kinds]

    if "hometown" in keys:
        born = _BIRTH.search(keys["hometown"].text)
        yield "birthplace" if born else "hometown", places or after("hometown", "name")
    elif verb := next((key for key in ("move", "live") if key in keys), None):
        named = [term for term in after(verb, "name", "noun") if _is_address(term, lead(term))]
        if verb == "move" or "past" not in proposition.marks:
            yield "home", places or named
    elif "past" not in proposition.marks:
        yield (
            "hometown",
            [t for t in places if lead(t).endswith("from ") or folded.startswith("人", t.end)],
        )
        yield (
            "home",
            [term for term in places[:1] if _IN.search(lead(term)) and terms[-1] in places],
        )
    if "past" not in proposition.marks or "work" in keys:
        yield "job", [term for term in terms if term.kind == "job" and _IS.search(lead(term))]
    if "work" in keys:
        employers = [t for t in terms if t.kind in ("venue", "brand", "name", "noun")]
        first = next((term for term in employers if _AT.search(lead(term))), None)
        if first:
            yield "employer", [term for term in employers if term.start >= first.start]
    if "study" in keys and keys["study"].text.startswith(("major", "专业", "主修")):
        yield "major", [term for term in terms if term.kind in ("field", "job", "language")]
    if "name" in keys and terms[0].key in ("name", "like", "use"):
        yield "name", after("name", *_NAMED)
    if "favourite" in keys:
        for term in terms:
            if (
                term.kind in ("colour", "season", "food", "drink", "sport")
                and term.key != term.kind
            ):
                yield f"favourite {term.kind}", [term]
    for kind in _ONE_OF:
        yield kind, [term for term in terms if term.kind == kind]


def _is_address(term: Term, lead: str) -> bool:
    if term.text.isascii():
        return term.kind == "name" and lead.endswith((" in ", " to "))
    return term.text[-1] in "市县区镇州城国"


def _alike(a: Term, b: Term) -> bool:
    return a.key in b.implied or b.key in a.implied or a.text in b.text or b.text in a.text
