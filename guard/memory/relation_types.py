"""The standard relation names: their inverses, and how each reads as a sentence."""

import re
from typing import Literal

from guard.memory.stored import Relation
from guard.text import HAN, fold

# In English a name reads as its own words, after "is" where it is no verb.
_CHINESE = {
    "works_at": "{}在{}工作",
    "works_in": "{}任职于{}",
    "employs": "{}雇用{}",
    "manages": "{}管理{}",
    "managed_by": "{}由{}管理",
    "reports_to": "{}向{}汇报",
    "collaborates_with": "{}与{}合作",
    "located_in": "{}位于{}",
    "contains": "{}包含{}",
    "part_of": "{}是{}的一部分",
    "has_part": "{}包括{}",
    "connected_to": "{}与{}相连",
    "knows": "{}认识{}",
    "knows_about": "{}了解{}",
    "learned": "{}学过{}",
    "teaches": "{}教{}",
    "studies": "{}在学{}",
    "uses": "{}使用{}",
    "used_by": "{}被{}使用",
    "depends_on": "{}依赖{}",
    "required_by": "{}是{}所需要的",
    "implements": "{}实现了{}",
    "produces": "{}生产{}",
    "prefers": "{}偏爱{}",
    "likes": "{}喜欢{}",
    "dislikes": "{}不喜欢{}",
    "avoids": "{}回避{}",
    "friend_of": "{}是{}的朋友",
    "family_of": "{}是{}的家人",
    "partner_of": "{}是{}的伴侣",
    "colleague_of": "{}是{}的同事",
    "before": "{}在{}之前",
    "after": "{}在{}之后",
    "during": "{}发生在{}期间",
    "since": "{}始于{}",
    "causes": "{}导致{}",
    "caused_by": "{}由{}引起",
    "prevents": "{}防止{}",
    "enables": "{}促成{}",
    "hinders": "{}妨碍{}",
    "related_to": "{}与{}有关",
    "belongs_to": "{}属于{}",
    "associated_with": "{}与{}相关联",
    "similar_to": "{}与{}相似",
}
_AFTER_IS = """managed_by located_in part_of connected_to used_by required_by before after during
    caused_by related_to associated_with similar_to""".split()
_ENGLISH = {name: f"is {name}" for name in _AFTER_IS} | {
    "friend_of": "is a friend of",
    "family_of": "is family of",
    "partner_of": "is the partner of",
    "colleague_of": "is a colleague of",
    "since": "dates from",
    "has_part": "includes",
}
_PAIRS = {
    "works_at": "employs",
    "manages": "managed_by",
    "located_in": "contains",
    "part_of": "has_part",
    "uses": "used_by",
    "depends_on": "required_by",
    "before": "after",
    "causes": "caused_by",
}
_SYMMETRIC = """collaborates_with connected_to knows friend_of family_of partner_of colleague_of
    related_to associated_with similar_to""".split()
_OPPOSITES = ({"likes", "dislikes"}, {"prefers", "dislikes"})
_HAN = re.compile(f"[{HAN}]")

STANDARD: dict[str, str | None] = {
    **dict.fromkeys(_CHINESE),
    **_PAIRS,
    **{inverse: name for name, inverse in _PAIRS.items()},
    **{name: name for name in _SYMMETRIC},
    "reports_to": "manages",
}
"""Each standard name with its inverse, if it has one. Any other name is accepted too."""


def type_name(given: str) -> str:
    """One spelling for "Works at", "works-at" and "works_at"."""
    return re.sub(r"[\s-]+", "_", given.strip().lower())


def sentence(relation: Relation) -> str:
    """A relation in plain words, so that it is recalled and backs a claim like any memory."""
    subject, name, object_ = relation.subject, relation.type, relation.object
    if _HAN.search(name):
        return f"{subject}{name}{object_}"
    if name in _CHINESE and _HAN.search(subject + object_):
        return _CHINESE[name].format(subject, object_)
    return f"{subject} {_ENGLISH.get(name, name).replace('_', ' ')} {object_}"


def readings(subject: str, name: str, object_: str) -> set[tuple[str, str, str]]:
    """A link with its entities folded: as it was given and, if it has an inverse, backwards."""
    forwards = (fold(subject), name, fold(object_))
    inverse = STANDARD.get(name)
    return {forwards, (forwards[2], inverse, forwards[0])} if inverse else {forwards}


def compare_relations(old: Relation, new: Relation) -> Literal["repeat", "replaces", "distinct"]:
    """What a relation is to another between the same two entities."""
    if readings(old.subject, old.type, old.object) & readings(new.subject, new.type, new.object):
        return "repeat"
    opposed = fold(old.subject) == fold(new.subject) and {old.type, new.type} in _OPPOSITES
    return "replaces" if opposed else "distinct"
