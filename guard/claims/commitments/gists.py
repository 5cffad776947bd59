"""What a commitment is about, and how far two accounts of one agree."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from guard.claims.terms import Term, terms_in
from guard.text import Hit, Lexicon, Span, Text
from guard.text.values import Value, agreement

_ERRANDS = Lexicon(Path(__file__).with_name("errands"))
HABITS = Lexicon(Path(__file__).with_name("habits"))

_LONGEST = 600
_LONGEST_WHOLE = 12_000
_MOST_VALUES = 40
_SLIGHT = 0.25  # A term of less weight may match, but is no detail of its own.
_PARTICLES = frozenset(
    "完部好掉住成下起开份篇首次遍顿回定约应许算准记忘讲答催交报发传欠等按归轮该得"
)
_RHYTHMS = frozenset({"daily", "weekly", "monthly"})
_VERBS = frozenset({"act", "relation"})
_TRANSITIVE = frozenset(
    "buy sell study train write send build fix watch play eat drink teach".split()
)
_AFFIXES = frozenset("子儿头小大老一不上下")
_NO_RIVALS = frozenset({"act", "thing", "noun", "word", "name", "relation", "vague", "event"})


class Overlap(NamedTuple):
    """Two gists, side by side."""

    shared: int
    """How many details they have in common."""
    light: int
    """How many slighter things: a verb such as "remind", a time, a vague word."""
    ours: tuple[Term, ...]
    theirs: tuple[Term, ...]
    """The details that only one of them has."""
    only_verbs: bool
    """All that they share is a verb such as "buy"."""

    @property
    def score(self) -> float:
        """Above zero if both may be about one commitment, and higher the likelier that is."""
        if self.shared or not self.ours or (self.light > 1 and not self.theirs):
            return self.shared + 0.3 * self.light
        return 0

    @property
    def swapped(self) -> bool:
        """Whether one has another thing of the same kind: a sister for a mother, tea for wine."""
        ours, theirs = ({term.kind for term in each} for each in (self.ours, self.theirs))
        objects = self.only_verbs and ours - _VERBS - {"word"} and theirs - _VERBS - {"word"}
        return bool(objects or (ours & theirs) - _NO_RIVALS)


@dataclass(frozen=True)
class Gist:
    """The telling words and the values of a stretch of text."""

    things: tuple[Term, ...] = ()
    slight: tuple[Term, ...] = ()
    errands: frozenset[str] = frozenset()
    values: tuple[Value, ...] = ()
    rhythms: frozenset[str] = frozenset()
    """How often it recurs: ``daily``, ``weekly`` or ``monthly``."""

    def __bool__(self) -> bool:
        return bool(self.things or self.errands or self.values)

    def __or__(self, other: "Gist") -> "Gist":
        return Gist(
            _distinct(self.things + other.things),
            self.slight + other.slight,
            self.errands | other.errands,
            self.values + other.values,
            self.rhythms | other.rhythms,
        )

    @property
    def chinese(self) -> bool:
        """Whether any of its words is Chinese."""
        return not all(term.text.isascii() for term in self.things + self.slight)

    @cached_property
    def _keys(self) -> set[str]:
        return {term.key for term in self.things}

    @cached_property
    def _implied(self) -> set[str]:
        return {term.key for term in self.slight}.union(*(term.implied for term in self.things))

    @cached_property
    def _by_fragment(self) -> dict[str, list[Term]]:
        found = defaultdict(list)
        for term in self.things:
            for fragment in _fragments(term):
                found[fragment].append(term)
        return found

    def has(self, term: Term) -> bool:
        """Whether it names the same thing, a kind of it, or a word much like it."""
        if term.key in self._implied or not self._keys.isdisjoint(term.implied):
            return True
        similar = (self._by_fragment.get(fragment, ()) for fragment in _fragments(term))
        return any(_alike(term, other) for others in similar for other in others)

    def is_comparable(self, other: "Gist") -> bool:
        """Whether sharing no word means anything: across languages, only for known concepts."""
        if self.chinese == other.chinese:
            return True
        return all(any(not term.is_open for term in each.things) for each in (self, other))

    def against(self, other: "Gist") -> Overlap:
        """What the two have in common, and what each has alone."""
        ours, theirs = _unmatched(self, other), _unmatched(other, self)
        shared = max(len(self.things) - len(ours), len(other.things) - len(theirs))
        slight = {term.key for term in self.slight} & {term.key for term in other.slight}
        timed = any(agreement(value, other.values) == "same" for value in self.values)
        light = len(slight) + len(self.errands & other.errands) + timed
        common = self._keys.difference(term.key for term in ours)
        only_verbs = bool(common) and common <= _TRANSITIVE
        return Overlap(shared, light, ours, theirs, only_verbs)

    def without(self, names: Collection[str]) -> "Gist":
        """The gist without the words that make up people's names."""
        things = (t for t in self.things if not any(_spells(t.text, name) for name in names))
        return replace(self, things=tuple(things)) if names else self

    def timeless(self) -> "Gist":
        """The gist without its dates and times."""
        kept = (value for value in self.values if value.kind not in ("date", "clock", "duration"))
        return replace(self, values=tuple(kept))

    def with_values(self, other: "Gist") -> "Gist":
        """The gist with another's values beside its own."""
        return replace(self, values=self.values + other.values)

    def without_values(self, others: Iterable["Gist"]) -> "Gist":
        """The gist without the values that any of the others has."""
        known = [value for other in others for value in other.values]
        fresh = (value for value in self.values if agreement(value, known) != "same")
        return replace(self, values=tuple(fresh))

    def amended(self, change: "Gist") -> "Gist":
        """The gist with a change's values in place of those of the same kind."""
        kinds = {value.kind for value in change.values}
        kept = tuple(value for value in self.values if value.kind not in kinds)
        return replace(self, values=kept + change.values)


def gist(text: Text, start: int, end: int) -> Gist:
    """The gist of a stretch of a text, or of its opening if it is very long."""
    known, span = text.read(_gists), (start, min(end, start + _LONGEST))
    if span not in known:
        known[span] = _read(text, *span) if start < end else Gist()
    return known[span]


def _gists(_: Text) -> dict[Span, Gist]:
    return {}


def _read(text: Text, start: int, end: int) -> Gist:
    hits = _ERRANDS.scan(text.prose[start:end], start)
    errands = [hit for hit in hits if hit.label != "telling" and hit.label not in _RHYTHMS]
    telling = {hit.text for hit in hits if hit.label == "telling"}
    terms = terms_in(text, start, end, [(hit.start, hit.end) for hit in errands])
    words = [term for term in terms if term.value is None]
    things = [term for term in words if term.text in telling or _is_detail(term)]
    for habit in HABITS.scan(text.prose[start:end], start):
        things = _with_habit(things, habit)
    return Gist(
        _distinct(things),
        _distinct(term for term in words if term.weight <= _SLIGHT and term.text not in telling),
        frozenset(hit.label for hit in errands) - {"talk"},
        tuple({term.text: term.value for term in terms if term.value}.values())[:_MOST_VALUES],
        _RHYTHMS.intersection(hit.label for hit in hits),
    )


def whole_gist(text: Text) -> Gist:
    """The gist of a whole text. Pass it to `Text.read`."""
    end = min(len(text.folded), _LONGEST_WHOLE)
    parts = [gist(text, start, end) for start in range(0, end or 1, _LONGEST)]
    if len(parts) == 1:
        return parts[0]
    return Gist(
        _distinct(term for part in parts for term in part.things),
        _distinct(term for part in parts for term in part.slight),
        frozenset().union(*(part.errands for part in parts)),
        tuple(value for part in parts for value in part.values)[:_MOST_VALUES],
        frozenset().union(*(part.rhythms for part in parts)),
    )


def _with_habit(things: list[Term], habit: Hit) -> list[Term]:
    """The terms with one for the habit, which takes the place of those that spell it."""
    inside = [term for term in things if habit.start <= term.start and term.end <= habit.end]
    implied = frozenset([habit.label]).union(*(term.implied for term in inside))
    term = Term(habit.label, "act", habit.start, habit.end, habit.text, implied, 1)
    return [*(each for each in things if each not in inside), term]


def _is_detail(term: Term) -> bool:
    if len(term.text) > 3 and not term.text.isascii():  # A long compound that jieba cannot tag.
        return True
    return term.weight > _SLIGHT and term.text not in _PARTICLES


def _distinct(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple({term.key: term for term in terms}.values())


def _unmatched(ours: Gist, theirs: Gist) -> tuple[Term, ...]:
    return tuple(term for term in ours.things if not theirs.has(term))


def _alike(a: Term, b: Term) -> bool:
    """Chinese shortens and recombines its words: 跑 and 跑步, 房租 and 交租, 书单 and 书."""
    if a.text.isascii() or b.text.isascii():
        short, long = sorted((a.key, b.key), key=len)
        return len(short) > 3 and (long.startswith(short) or long.endswith(short))
    if a.text in b.text or b.text in a.text:
        return True
    common = set(a.text) & set(b.text) - _AFFIXES
    return len(common) > 1 or (bool(common) and a.kind != b.kind and (a.is_open or b.is_open))


def _fragments(term: Term) -> Iterable[str]:
    """Pieces of which two words that are alike have one in common."""
    return (term.key[:4], term.key[-4:]) if term.text.isascii() else term.text


def _spells(word: str, name: str) -> bool:
    return word.removesuffix("'s") in name.split() if word.isascii() else word in name
