"""What people say about themselves, and whether a fact can be traced to their own words."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from guard.claims.propositions import Proposition, read_clause, read_propositions
from guard.claims.relations import about_user
from guard.claims.terms import Term
from guard.text import Clause, Lexicon, Text, analyse, values

StatementKind = Literal["address", "person", "fact", "preference"]

_DISCLOSURES = Lexicon(Path(__file__).with_name("disclosures"))
_KINDS: tuple[StatementKind, ...] = ("address", "preference", "fact", "person")
_IDENTITIES = frozenset({"job", "diet", "sign", "marital", "status", "year", "place"})
_POSSESSIONS = frozenset({"kin", "animal", "vehicle", "condition"})
_PASSING = frozenset({"flu", "fever", "cough", "migraine", "ill", "friend", "colleague"})
_LONGEST_STATEMENT = 120


class Statement(NamedTuple):
    """Something that a person said about themselves, in their words."""

    text: str
    kind: StatementKind


def self_statements(message: str) -> list[Statement]:
    """The plain, lasting facts that a message states about its writer."""
    text = analyse(message)
    if text.commissions or any(hit.label == "unserious" for hit in text.hits(_DISCLOSURES)):
        return []
    statements = []
    for clause in text.clauses:
        stated = clause.asserted and not clause.hedged
        if stated and len(clause.own) <= _LONGEST_STATEMENT and (kind := _kind(text, clause)):
            statements.append(Statement(text.original(clause.start, clause.end), kind))
    return statements


def _kind(text: Text, clause: Clause) -> StatementKind | None:
    labels = _DISCLOSURES.labels(clause.own)
    if not labels or "address" in labels:
        return "address" if labels else None
    read = read_clause(text, clause, (clause.start, clause.end))
    telling = [term for term in read.terms if term.is_telling]
    if not telling:
        return None
    if read.about:
        return "person" if "person" in labels else None
    for kind in _KINDS[1:3]:
        if kind in labels:
            return kind
    if "planned" in read.marks or "past" in read.marks:
        return None
    return "fact" if _is_lasting(labels, read) else None


def _is_lasting(labels: set[str], read: Proposition) -> bool:
    """Whether "I am" or "I have" leads to who one is, rather than to how the day is going."""
    nouns = [term for term in read.terms if term.kind != "relation" and term.key not in _PASSING]
    if "having" in labels:
        return any(term.kind in _POSSESSIONS for term in nouns[:3])
    if "being" not in labels or not nouns or read.terms[0].text.endswith("ing"):
        return False
    if nouns[0].value:
        return any(term.value.kind == "age" for term in nouns if term.value)
    if nouns[0].kind == "place":
        return not nouns[0].text.isascii()
    return nouns[0].key == "quit" or any(term.kind in _IDENTITIES - {"place"} for term in nouns[:3])


def is_supported(fact: str, messages: Sequence[str], *, name: str | None = None) -> bool:
    """Whether a person's own messages say all that is concrete in a fact about them."""
    claimed = about_user(fact, name).read(read_propositions)
    said = [
        (text, proposition)
        for text in map(analyse, messages)
        if not text.commissions
        for proposition in text.read(read_propositions)
        if proposition.asserted
    ]
    return bool(claimed) and all(_is_said(proposition, said) for proposition in claimed)


def _is_said(claim: Proposition, said: list[tuple[Text, Proposition]]) -> bool:
    telling = [term for term in claim.terms if term.is_telling] or claim.terms
    missing, messages = [], []
    for term in telling:
        backing = [(text, p) for text, p in said if _backs(p, text, claim, term)]
        if not backing:
            missing.append(term)
        messages.append({id(text) for text, _ in backing})
    lacking = sum(term.weight for term in missing)
    if any(term.weight > 0.5 for term in missing) or lacking > sum(t.weight for t in telling) / 3:
        return False
    # Its parts must come from one message, or "works in Leeds" is pieced together from two.
    found = [ids for ids in messages if ids]
    together = set.intersection(*found)
    verbs = {term.key for term in claim.of_kind("relation")} & {"live", "work", "hometown", "like"}
    spoken = frozenset().union(*(p.implied for text, p in said if id(text) in together))
    elsewhere = spoken & {"go", "trip", "plan", "live", "work", "hometown"}
    return bool(together) and (verbs <= spoken or not elsewhere)


def _backs(source: Proposition, text: Text, claim: Proposition, term: Term) -> bool:
    ours, theirs = ({t.key for t in p.about} for p in (claim, source))
    if (
        theirs
        and claim.implied.isdisjoint(theirs)
        and not any(t.key in s.implied for t in claim.terms for s in source.about)
    ):
        return False
    if ours and not theirs and not any(ours & p.implied for p in text.read(read_propositions)):
        return False
    if "planned" in source.marks and "planned" not in claim.marks and "live" in claim.implied:
        return False
    for other in source.terms:
        if term.value and other.value:
            same = values.compare(term.value, other.value) == "same"
        else:
            same = term.key in other.implied or (
                not term.text.isascii() and len(term.text) > 1 and term.text in other.text
            )
        if same and (claim.holds(term) == source.holds(other) or term in claim.about):
            return True
    return False
