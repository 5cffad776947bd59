"""How two memories about one person bear on each other."""

import re
from typing import Literal

from guard.claims.propositions import Proposition, read_propositions
from guard.claims.slots import Slot, slots_of
from guard.claims.terms import Term
from guard.text import Text, analyse, values

Relation = Literal["repeat", "replaces", "distinct"]

_ONE_OFF = frozenset("interview exam wedding birthday anniversary funeral viva graduation".split())
_SIGNS = re.compile(r"[+#\u2600-\u27bf\U0001f300-\U0001faff]|(?<![a-z'])[b-hj-z](?![a-z])")
_SELF = re.compile(r"\b(?:me|user)\b(?!')|我|用户")
_STATED = re.compile(
    r"\b(?:is|are|has|have|costs?|weighs?|pays?|earns?)\b|'[sm]\b|[是有为岁租薪]|生日"
)
_DONE = re.compile(
    r"\b(?!(?:moved|rescheduled|changed|pushed|postponed|scheduled|need))\w{2,}ed\b|了"
)
_RESCHEDULED = re.compile(
    r"moved|resched|changed|pushed|postponed|actually|改|推迟|提前|挪|涨|降|其实"
)
_FILLER = frozenset(
    "now actually 其实 move change 改到 改成 改 到 推迟 提前 reschedul push postpon age".split()
)
_MANY = frozenset("friend colleague classmate neighbour roommate cousin ex".split())
_DATED = re.compile(r"^\W*\d{4}-\d\d-\d\d")


def relate(old: str, new: str, *, name: str | None = None) -> Relation:
    """Whether a new memory repeats an old one, takes its place, or can stand beside it.

    When in doubt it is ``distinct``, because a wrong ``replaces`` loses a true memory.
    """
    before, after = about_user(old, name), about_user(new, name)
    if before.folded.strip(" .。!") == after.folded.strip(" .。!"):
        return "repeat"
    olds, news = before.read(read_propositions), after.read(read_propositions)
    if not olds or not news:
        return "distinct"
    same_terms = _same_terms(olds, news) and _same_terms(news, olds)
    if same_terms and _same_order(olds, news) and _beside_terms(before) == _beside_terms(after):
        return "repeat"
    # An old memory of several facts stays while one of them does.
    main = [p for p in olds if any(term.is_telling for term in p.terms)] or olds
    gone = (any(replaces(p, before, q, after) for q in news if q.asserted) for p in main)
    return "replaces" if all(gone) else "distinct"


def topics(text: str, *, name: str | None = None) -> set[str]:
    """Index keys. A memory shares one with any that may repeat or replace it."""
    analysed = about_user(text, name)
    keys: set[str] = set()
    for proposition in analysed.read(read_propositions):
        slots = slots_of(proposition, analysed.folded)
        keys.update(f"={slot.name}" for slot in slots)
        keys.update(f"={slot}" for slot in _vacated(proposition))
        telling = [term for term in proposition.terms if term.is_telling and not term.value]
        keys.update(term.key for term in telling or proposition.terms)
        keys.update("=age" for term in proposition.terms if term.value and term.value.kind == "age")
    return keys


def about_user(text: str, name: str | None) -> Text:
    """A text in which the person's own name no longer passes for a detail."""
    if name and name.strip() and name in text:
        if name.isascii():
            text = re.sub(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", "user", text)
        elif len(name) > 1:
            text = re.sub(f"(?<![叫是]){re.escape(name)}", "用户", text)
    return analyse(text)


def replaces(old: Proposition, old_text: Text, new: Proposition, new_text: Text) -> bool:
    """Whether the newer of two propositions leaves the older one untrue."""
    if "planned" in new.marks and not (new.denied or new.ended):
        return _corrects(old, old_text, new, new_text)
    if _reverses(old, new):
        return True
    if not _same_subject(old, new) or "also" in new.marks or _one_of_many(old, new):
        return False
    olds = slots_of(old, old_text.folded)
    return (
        _refills(olds, slots_of(new, new_text.folded))
        or any(slot.name in _vacated(new) for slot in olds)
        or _renames(old, new)
        or _corrects(old, old_text, new, new_text)
    )


def _same_terms(ours: list[Proposition], theirs: list[Proposition]) -> bool:
    """Whether each of our terms is among theirs, with the same stance and subject."""
    return all(
        any(
            _equal(term, other) and _stance(p, term) == _stance(q, other) and _same_subject(p, q)
            for q in theirs
            for other in q.terms
        )
        for p in ours
        for term in p.terms
    ) and _tenses(ours) == _tenses(theirs)


def _same_order(olds: list[Proposition], news: list[Proposition]) -> bool:
    """ "Tom likes Anna" is not "Anna likes Tom"."""
    ours, theirs = ([t.key for p in ps for t in p.terms] for ps in (olds, news))
    named = any(p.of_kind("name") for p in olds + news)
    return not named or ours[0] == theirs[0] or not olds[0].terms[0].is_open


def _beside_terms(text: Text) -> tuple[set[str], bool]:
    """What terms leave out: signs, as in C++, and whether the person is the object."""
    first = text.read(read_propositions)[0].terms[0]
    return set(_SIGNS.findall(text.folded)), _SELF.search(text.folded, first.end) is not None


def _tenses(propositions: list[Proposition]) -> set[str]:
    return {mark for p in propositions for mark in p.marks & {"planned", "past"}}


def _equal(a: Term, b: Term) -> bool:
    if a.value and b.value:
        return values.compare(a.value, b.value) == "same" == values.compare(b.value, a.value) and (
            a.value.day == b.value.day and a.value.slack == b.value.slack
        )
    if a.kind == "vague" or a.key in ("play", "go", "plan"):
        return a.text == b.text or (a.text.isascii() and a.text[:4] == b.text[:4])
    return a.key == b.key


def _stance(proposition: Proposition, term: Term) -> tuple[bool, bool]:
    return term.key in proposition.denied, term.key in proposition.ended


def _same_subject(a: Proposition, b: Proposition) -> bool:
    ours, theirs = ({term.key for term in p.about} for p in (a, b))
    return ours == theirs or bool(ours and theirs and (ours < theirs or theirs < ours))


def _one_of_many(a: Proposition, b: Proposition) -> bool:
    """Whether the subject is a friend or the like, who need not be the same one twice."""
    named = any(term.kind == "name" for term in a.about if term.key in b.implied)
    return not named and any(term.key in _MANY for term in a.about)


def _core(proposition: Proposition) -> list[Term]:
    return [t for t in proposition.terms if t.is_telling and not t.value and t.key != "dislike"]


def _reverses(old: Proposition, new: Proposition) -> bool:
    """Whether the new one ends or denies what the old one held, or the other way round."""
    if "past" in old.marks or old.ended:
        return False
    core = [term for term in _core(old) if term not in old.about or len(old.terms) < 4]
    over = [term for term in _core(new) if term.key in new.ended]
    if over and not old.denied:
        named = any(term.kind == "name" and term.key in old.implied for term in over)
        dies = bool(new.about) and "die" in new.implied
        whole = all(term.key in old.implied for term in over if term.weight >= 0.6)
        shared = any(term.key in old.implied for term in over)
        if new.implied & {"breakup", "divorced"} and "partner" not in old.implied:
            return "marital" in {term.kind for term in old.terms} and "divorced" in new.implied
        return shared and (named or whole) and (dies or named or _same_subject(old, new))
    if "breakup" in new.implied and not new.about and len(_core(new)) == 1:
        return bool(old.implied & {"boyfriend", "girlfriend"}) and len(core) <= 2
    if not _same_subject(old, new) or "past" in new.marks:
        return False
    keys = {term.key for term in core}
    same = bool(keys) and keys == {t.key for t in _core(new) if t not in new.about or t.key in keys}
    flipped = bool(keys & old.denied) != bool(keys & (new.denied | new.ended))
    # "Not in the rain" and "not on Mondays" leave the rest true.
    narrowed = any(t.kind in ("value", "vague") and t.key not in old.implied for t in new.terms)
    return same and flipped and not narrowed and _verbs(old) == _verbs(new)


def _verbs(proposition: Proposition) -> set[str]:
    verbs = {t.key for t in proposition.of_kind("relation")} - {"start"}
    return {"like"} if verbs & {"like", "dislike", "favourite"} else verbs - {"have"}


def _refills(olds: list[Slot], news: list[Slot]) -> bool:
    return any(a.name == b.name and not a.agrees_with(b) for a in olds for b in news)


def _vacated(proposition: Proposition) -> tuple[str, ...]:
    """The slots that it empties without naming their value: "I quit my job"."""
    keys = {term.key for term in _core(proposition)}
    if len(keys) == 1 and keys < {"quit", "unemployed", "retired"} and not proposition.denied:
        bare = "quit" not in keys or "work" in proposition.implied or len(proposition.terms) < 3
        return ("job", "employer") if bare and "planned" not in proposition.marks else ()
    return ()


def _renames(old: Proposition, new: Proposition) -> bool:
    """A person has one partner at a time, but any number of friends and cats."""
    names = [{term.key for term in p.of_kind("name")} for p in (old, new)]
    partners = all("partner" in p.implied and "name" in p.implied for p in (old, new))
    return partners and all(names) and names[0].isdisjoint(names[1])


def _corrects(old: Proposition, old_text: Text, new: Proposition, new_text: Text) -> bool:
    """Whether the two say the same but for a figure or a date that cannot be both."""
    frames = [{t.key for t in p.terms if not t.value} - _FILLER for p in (old, new)]
    if frames[0] != frames[1] or _DATED.match(old_text.folded) or "also" in new.marks:
        return False
    before, after = old_text.folded[old.start : old.end], new_text.folded[new.start : new.end]
    kinds = {"age", "money", "quantity"} | ({"number"} if frames[0] & {"have", "number"} else set())
    if _RESCHEDULED.search(after):
        kinds |= {"date", "clock"}
    elif "past" in old.marks | new.marks or (frames[0] and _DONE.search(f"{before} {after}")):
        return False
    else:  # A class may meet on two days, but an interview is on one.
        kinds = kinds if _STATED.search(after) else set()
        kinds |= {"date", "clock"} if new.implied & _ONE_OFF else set()
    theirs = [term.value for term in new.terms if term.value and new.holds(term)]
    ours = [term.value for term in old.terms if term.value and term.value.kind in kinds]
    return any(values.agreement(value, theirs) == "different" for value in ours)
