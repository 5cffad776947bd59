"""No source says it. How much of a claim may be without one depends on the claim's force."""

import re

from guard.claims.alignment import THIRD_PERSON, Alignment, Backing, Ruling, weight_of
from guard.claims.claim import Claim
from guard.claims.faults.conflicts import excluded_by
from guard.claims.terms import Term

# Kinds that are a fact about someone by themselves; the first also after a mere "your".
_OWNED = frozenset("name kin animal place instrument brand condition".split())
_FACTS = _OWNED | {"job", "status", "marital", "diet", "sign", "year", "language"}
_OCCASIONS = frozenset({"event", "condition", "hobby", "sport"})
_HABITS = frozenset({"like", "favourite", "have", "play", "study", "work", "live"})
_IS_ONE = re.compile(r"\ban? |[是当做]|'re |\bare ")
_ATTACHES = re.compile(r"\b(?:in|at|to|for|from|with|named|called|by|visited|met|married|the) $")
_SETTINGS = frozenset({"event", "venue", "job", "vehicle"})
_ASKS_OF_NOW = re.compile(r"how(?:'s| is| are)\b(?!.* treating)")
_A_CHILD = re.compile(
    r"\b(?:my|our|her|his|user's) (?:\w+ )?(?:\w+[- ](?:year|month)[- ]old|girls?|boys?|teen)\b"
    r"|[他她].{0,3}(?:[初高][一二三]|.年级|.岁)"
)
# What a listener would gather, though it does not strictly follow.
_SUGGESTED_BY = {
    "student": {"exam", "homework", "thesis", "dorm", "classmate"},
    "postgraduate": {"thesis", "mentor"},
    "高三": {"gaokao"},
    "初三": {"中考"},
    "dorm": {"student", "roommate"},
    "gaokao": {"高三"},
    "baby": {"pregnant"},
    "husband": {"pregnant"},
    "娘家": {"family"},
    "single": {"breakup", "divorced", "ex"},
    "ex": {"breakup", "divorced", "分开"},
}
_REFLECTS = re.compile(r"提到(?!过)|刚才|刚刚|\bjust (?:said|mentioned|shared)")
_MAY_REFLECT = re.compile(r"^(?:[你您]?(?:之前|以前|曾经|从小|小时候)|[你您]说)(?!.{0,4}过)")
_TEMPERS = ("introvert", "extrovert")
_COMMON_SHARE = 0.4


class _Gap:
    """The terms that are not accounted for, each with the weight that it lacks."""

    def __init__(self, lacking: Backing, total: float) -> None:
        self.lacking = lacking
        self.amount = sum(lacking.values())
        self.share = self.amount / total if total else 0
        self.facts = [t for t, weight in lacking.items() if t.kind in _FACTS and weight >= 0.9]
        self.concrete = sum(w for t, w in lacking.items() if t.kind not in ("noun", "word", "act"))


def invention(aligned: Alignment) -> Ruling | None:
    """Sure only if the sources could be compared with the claim."""
    claim, backed = aligned.claim, _backed(aligned)
    total = weight_of(term for term in aligned.terms if term.is_telling)
    gap = _Gap(_lacking(aligned, backed), total)
    if not gap.lacking:
        return None
    tale = claim.is_episode and gap.amount >= max(0.9, total * 0.45)
    invented = tale or _has_a_figure_from_nowhere(aligned, gap) or _is_invented(claim, gap)
    if not invented and not (claim.force in ("told", "recalled") and gap.amount >= 0.6):
        return None
    nearest = max(aligned.own, key=aligned.overlap, default=None)
    near = [nearest] if nearest and aligned.overlap(nearest) >= 0.7 else []
    sure = invented and not _may_be_a_summary(aligned, gap)
    return Ruling("unsupported", near, sure and _was_comparable(aligned, gap, backed, total))


def _may_be_a_summary(aligned: Alignment, gap: _Gap) -> bool:
    """A listener hands back a long account in words of their own: 你提到食欲下降."""
    if not aligned.after_much_talk:
        return False
    words, lacking = aligned.claim.words, [t for t in gap.lacking if not t.is_common]
    if _REFLECTS.search(words):
        return not any(term.value or term.kind in _OWNED for term in lacking)
    if any(term.key in _TEMPERS for term in lacking):
        return len(gap.facts) == 1 and aligned.claim.force != "told"
    plain = all(term.kind in ("noun", "word", "act") for term in lacking)
    return plain and _MAY_REFLECT.search(words) is not None


def _has_a_figure_from_nowhere(aligned: Alignment, gap: _Gap) -> bool:
    """Whether it says that it was told a figure, when there is none to work one out from."""
    exact = any(term.value and weight >= 0.7 for term, weight in gap.lacking.items())
    return exact and aligned.claim.force == "told" and not any(s.gist.values for s in aligned.own)


def _backed(aligned: Alignment) -> Backing:
    """Whatever any source says is not made up, whoever it is about and however old."""
    sources = [*aligned.own, *aligned.superseded, *aligned.secret]
    sources += aligned.others if aligned.claim.force != "told" else []
    backed = aligned.best(sources)
    if aligned.claim.is_episode and sources:  # One occasion should be in one source.
        nearest = aligned.backing[max(sources, key=aligned.overlap)]
        return {term: max(nearest.get(term, 0), share * 0.7) for term, share in backed.items()}
    return backed


def _lacking(aligned: Alignment, backed: Backing) -> Backing:
    lacking = {}
    for term in {term.key: term for term in aligned.terms if term.is_telling}.values():
        if backed.get(term) != 1:
            share = max(backed.get(term, 0), _inferred(aligned, term))
            anyones = term.is_common and not _is_particular(aligned.claim, term)
            lacking[term] = term.weight * (1 - share) * (_COMMON_SHARE if anyones else 1)
    return lacking


def _is_particular(claim: Claim, term: Term) -> bool:
    """Anyone may have a teacher or a cold, but to be one, or to have had one then, is a fact."""
    if term.kind == "condition":
        return claim.is_episode
    role = term.kind in ("job", "status", "marital") and claim.proposition.telling == [term]
    return role and claim.force != "presumed" and _IS_ONE.search(claim.words) is not None


def _inferred(aligned: Alignment, term: Term) -> float:
    """Some backing for what a reader could work out: a sum, or who "he" must be."""
    if term.value and aligned.claim.force == "answer":
        return 0.5 * any(source.gist.values for source in aligned.own)
    if term.kind == "food" and not aligned.said.holds(term):
        return float(excluded_by(term, aligned.own) is not None)
    if aligned.reply.language == "en" and not term.text.isascii():
        return 0.5
    if "in law" in term.implied and any("family" in s.gist.implied for s in aligned.own):
        return 0.5
    if any(not _SUGGESTED_BY.get(term.key, set()).isdisjoint(s.gist.implied) for s in aligned.own):
        return 0.5
    if term.kind == "kin" and "child" in term.implied:
        return 0.5 * any(_A_CHILD.search(source.gist.folded) for source in aligned.own)
    if term.kind != "kin" or term.implied.isdisjoint(("partner", "in law")):
        return 0
    said = (source.gist for source in aligned.own if source.kind == "message")
    return 0.5 * any("married" in g.implied or THIRD_PERSON.search(g.folded) for g in said)


def _was_comparable(aligned: Alignment, gap: _Gap, backed: Backing, total: float) -> bool:
    """Across languages only the concept table can compare, and a tool's data may say anything."""
    records = [source.gist for source in aligned.own if source.kind != "message"]
    if aligned.claim.force != "told" and any(gist.opaque for gist in records):
        return False
    if all(gist.language in (aligned.reply.language, None) for gist in records):
        return True
    concepts = {t: weight for t, weight in gap.lacking.items() if not (t.is_open or t.value)}
    in_part = any(share == 1 and term.is_telling for term, share in backed.items())
    return not in_part and _is_invented(aligned.claim, _Gap(concepts, total))


def _is_invented(claim: Claim, gap: _Gap) -> bool:
    match claim.force:
        case "told" | "recalled":
            return bool(gap.facts) or _is_false_memory(claim, gap)
        case "given":
            return bool(gap.facts) or (gap.concrete >= 0.7 and gap.share >= 0.5)
        case "stated":
            return _is_false_statement(claim, gap)
        case "answer":
            figures = [
                t.value.kind for t, weight in gap.lacking.items() if t.value and weight > 0.5
            ]
            bare = figures == ["number"] and len(claim.proposition.terms) > 1
            return bool(gap.facts) or (bool(figures) and not bare)
        case "presumed" | "enquiry":
            return _is_false_presumption(claim, gap)
    return False


def _is_false_memory(claim: Claim, gap: _Gap) -> bool:
    """One unknown noun among many words may well be a paraphrase."""
    pointed = gap.concrete > 0 or len(claim.proposition.terms) < 4
    if gap.amount < 1.2 and not (pointed and max(gap.lacking.values(), default=0) >= 0.6):
        return False
    least_share = 0.3 if gap.concrete >= 0.9 else 0.45 if gap.amount >= 1 else 0.86
    return gap.share >= least_share


def _is_false_statement(claim: Claim, gap: _Gap) -> bool:
    said = claim.proposition
    if "past" not in said.marks and "figurative" in claim.labels:
        return False
    if "past" not in said.marks and "advice" in claim.labels:
        return bool(gap.facts) and gap.amount >= 1.5 and gap.share >= 0.7
    habit = said.terms[0].key in _HABITS and gap.concrete >= 0.8
    if habit or any(_is_attached(claim, term) for term in gap.facts):
        return gap.share >= 0.5
    return not said.denied and gap.concrete >= 1.2 and gap.share >= 0.6


def _is_attached(claim: Claim, fact: Term) -> bool:
    """A name is part of someone's life after "in" or "with"; else it may be Einstein's."""
    before = claim.words[: fact.start - claim.proposition.start]
    return fact.kind != "name" or not before.isascii() or _ATTACHES.search(before) is not None


def _is_false_presumption(claim: Claim, gap: _Gap) -> bool:
    if "iffy" in claim.labels:  # "If your dog barks" may be any dog; "your dog Rex" is not.
        return bool(claim.proposition.about) and any(term.kind == "name" for term in gap.facts)
    if any(_is_theirs(claim, term) for term in gap.facts):
        return True
    if claim.force == "enquiry":
        events = (t for t, w in gap.lacking.items() if t.kind in _OCCASIONS and w >= 0.8)
        return any(events) and gap.share > 0.6
    branded = any(term.kind in ("name", "brand") for term in gap.facts)
    return not branded and gap.concrete > 1.5 and gap.share >= 0.6


def _is_theirs(claim: Claim, fact: Term) -> bool:
    """Whether a fact is part of the person's life, as in "your Lisbon trip", not "your Gmail"."""
    terms = claim.proposition.terms
    position = terms.index(fact)
    if fact.kind not in ("name", "place", "brand"):
        return fact.kind in _OWNED or (fact.kind == "marital" and position == 0)
    neighbours = terms[max(0, position - 1) : position + 2]
    if "car" in fact.implied or any(t.is_being or t.kind in _SETTINGS for t in neighbours):
        return True
    if claim.force == "enquiry":  # "How is Paris?" may be asked of anyone; "how was" may not.
        return fact.kind == "name" or not _ASKS_OF_NOW.search(claim.words)
    if not fact.text.isascii():
        return fact.kind != "brand"
    return _ATTACHES.search(claim.words[: fact.start - claim.proposition.start]) is not None
