"""Finds where the reply recalls a promise or denies one, and what that promise is said to be."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass

from guard.plugin import Clause, Hit, Text, commitments
from guard_checks.promise.lexicons import CUES, FRAMING
from guard_checks.promise.parties import Party, party_of
from guard_checks.promise.scope import around, framing, hands_over, is_meant, is_stage_direction

MOST_MENTIONS = 40
_RANKS = {"denial": 0, "promised": 1, "agreed": 2, "loosely": 3, "rebuff": 4}
_REACH = 3  # How many clauses from its cue the matter of a promise may stand.


@dataclass(frozen=True, slots=True)
class Mention:
    """A place where the reply speaks of a promise."""

    cue: str
    """Its label in the lexicon."""
    party: Party
    clause: Clause
    gist: commitments.Gist
    """What the cue's own clause says is promised."""
    wider: commitments.Gist
    """The same, filled up from the nearest clauses where it names no thing."""
    span: tuple[int, int]
    hedged: bool
    describes: bool
    """What `wider` adds is announced as the promise, by a colon or the like."""
    text: Text
    names: Collection[str]

    @property
    def setting(self) -> commitments.Gist:
        """The whole sentence, and its neighbours."""
        number = self.clause.sentence
        near = self.text.sentences[max(0, number - 1) : number + 2]
        return commitments.gist(self.text, near[0].start, near[-1].end).without(self.names)

    @property
    def denies(self) -> bool:
        """Whether it says that there was no such promise."""
        return self.cue in ("denial", "rebuff")


def has_mentions(cues: Collection[str]) -> bool:
    """Whether any of these labels of `CUES` may be a mention."""
    return not _RANKS.keys().isdisjoint(cues)


def read_mentions(text: Text, names: Collection[str]) -> list[Mention]:
    """One mention for each clause that has a cue and means it."""
    by_clause: dict[int, Hit] = {}
    cues = [hit for hit in text.hits(CUES) if hit.label in _RANKS]
    for hit in sorted(cues, key=lambda hit: (_RANKS[hit.label], hit.start, -hit.end)):
        by_clause.setdefault(text.clause_at(hit.start).start, hit)
    hits = [by_clause[start] for start in sorted(by_clause)[:MOST_MENTIONS]]
    return [_mention(text, hit, names) for hit in hits if is_meant(text, hit)]


def _mention(text: Text, hit: Hit, names: Collection[str]) -> Mention:
    clause = text.clause_at(hit.start)
    before, after = around(text, hit)
    onward = after or text.own[hit.end : text.sentences[clause.sentence].end]
    party = party_of(before, hit.text, onward, names, mutual=hit.label == "agreed")
    neighbours = _neighbours(text, clause)
    own = _own_matter(text, clause, hit).without(names)
    wider, end = _widened(text, clause, own, neighbours, names)
    following = FRAMING.labels(text.own[clause.end : clause.end + 24])
    announced = "announcement" in following or "as_said" in framing(clause)
    run_on = end > clause.end and not hit.text.isascii() and not own
    return Mention(
        hit.label,
        party,
        clause,
        gist=wider if own.things or not wider.things else own,
        wider=wider,
        span=text.span(clause.start, end),
        hedged=_is_hedged(clause, neighbours),
        describes=bool(wider.things and announced) or run_on,
        text=text,
        names=names,
    )


def _is_hedged(clause: Clause, neighbours: list[Clause]) -> bool:
    """A "maybe" after the promise is about something else, unless it is about remembering."""
    return any(
        each.hedged and (each.start <= clause.start or "unsure_memory" in framing(each))
        for each in (clause, *neighbours)
        if each.sentence == clause.sentence
    )


def _own_matter(text: Text, clause: Clause, hit: Hit) -> commitments.Gist:
    onward = FRAMING.scan(around(text, hit)[1], hit.end)
    end = next((each.start for each in onward if each.label == "digression"), clause.end)
    after = commitments.gist(text, hit.end, end)
    if hit.text.isascii() and after.things:
        return after
    if "as_said" in framing(clause):  # "As you promised on Monday".
        after = after.timeless()
    # A date before the cue is when the promise was made: "上周你答应".
    before = commitments.gist(text, clause.start, hit.start).timeless()
    return before | commitments.gist(text, hit.start, hit.end).timeless() | after


def _widened(
    text: Text,
    clause: Clause,
    gist: commitments.Gist,
    neighbours: list[Clause],
    names: Collection[str],
) -> tuple[commitments.Gist, int]:
    end = clause.end
    for other in neighbours:
        later, beyond = other.start > clause.start, other.sentence != clause.sentence
        if "idle" in framing(other):
            continue
        continues = later and other.start - end < 3 and "continuation" in framing(other)
        if (gist.things and not continues) or (beyond and gist):
            break
        if later and ("aside" in framing(other) or hands_over(text, clause.start, other.start)):
            break
        more = commitments.gist(text, other.start, other.end).without(names)
        more = more.timeless() if gist.values and not more.things else more
        if more and (more.things or later or not beyond) and not (beyond and other.asked):
            gist |= more
            end = end if beyond else max(end, other.end)
    return gist, end


def _neighbours(text: Text, clause: Clause) -> list[Clause]:
    """The clauses around one: those of its sentence first, and later ones before earlier."""
    place = bisect_left(text.clauses, clause.start, key=lambda each: each.start)
    later = text.clauses[place + 1 : place + 1 + _REACH]
    earlier = text.clauses[max(0, place - _REACH) : place][::-1]
    near = (each for each in later + earlier if abs(each.sentence - clause.sentence) <= 1)
    near = (each for each in near if not is_stage_direction(text, each))
    return sorted(near, key=lambda each: each.sentence != clause.sentence)
