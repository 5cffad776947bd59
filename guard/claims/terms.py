"""Reduces a stretch of text to its terms: concepts, names, values and other telling words."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from guard.claims import names
from guard.claims.concepts import Concept, vocabulary
from guard.text import Span, Text, Word, cut, stem, values

# How much of a detail a term of each kind is. A kind that is not listed counts in full.
_WEIGHTS = {
    "vague": 0.1,
    "relation": 0.2,
    "word": 0.3,
    "side": 0.4,
    "act": 0.5,
    "outcome": 0.5,
    "season": 0.5,
    "sex": 0.5,
    "noun": 0.6,
    "colour": 0.6,
    "body": 0.7,
    "thing": 0.8,
    "venue": 0.8,
    "event": 0.8,
}
COMMON = frozenset(
    """family parent mother father friend colleague boss classmate neighbour partner child sibling
    pet teacher doctor therapist student mentor landlord house school phone computer workout sport
    game movie tv music book lesson ill injury medication therapy rehab checkup insomnia migraine
    depression flu married""".split()
)
_OPEN = frozenset({"noun", "word", "name"})
_BEINGS = frozenset({"kin", "animal"})
_LONGEST_FORM = 4  # In words.

# jieba's tags: proper nouns, common nouns and the rest.
_PROPER_TAGS = frozenset({"ns", "nz", "nt", "nrt", "nrfg"})
_NOUN_TAGS = frozenset({"n", "nr", "j", "s"})
_ABSTRACT = re.compile(
    r"(?:ness|ity|[st]ions?|ments?|[ae]nces?|ful|ive|ous|[ai]ble|al|ing|ed|est)$"
)
_ABSTRACT_ENDINGS = frozenset(
    "感性度力化心情法式系题态绪念点面况程验为务求识观义质象素份制则略标势果因处"
)


class Term(NamedTuple):
    """A unit of meaning, with its offsets in the folded text."""

    key: str
    """The concept, the same in both languages; for any other word, its stem."""
    kind: str
    """The concept's kind, or ``value``, ``name``, ``noun`` or ``word``."""
    start: int
    end: int
    text: str
    implied: frozenset[str]
    """Its key and those of all that it is a kind of."""
    weight: float
    value: values.Value | None = None

    @property
    def is_being(self) -> bool:
        """Whether it stands for a relative, an acquaintance or an animal."""
        return self.kind in _BEINGS

    @property
    def is_telling(self) -> bool:
        """Whether it is a detail, and not only a feeling or a linking verb."""
        return self.weight > 0.2

    @property
    def is_common(self) -> bool:
        """Whether nearly everyone has one, so that to speak of it takes no knowledge of them."""
        return self.key in COMMON

    @property
    def is_open(self) -> bool:
        """Whether the concept table lacks it, so that only its own spelling can match it."""
        return self.kind in _OPEN


def read_terms(text: Text) -> list[Term]:
    """The terms of a whole text. Pass it to `Text.read`."""
    return [term for clause in text.clauses for term in terms_in(text, clause.start, clause.end)]


def terms_in(text: Text, start: int, end: int, without: Iterable[Span] = ()) -> list[Term]:
    """The terms of a stretch, in order, leaving out the given spans."""
    piece = text.prose[start:end]
    for left, right in without:
        piece = _blanked(piece, left - start, right - start)
    terms = []
    for title in names.TITLED.finditer(piece):
        terms.append(_name(title[1], start + title.start(1)))
        piece = _blanked(piece, *title.span())
    for value in values.find(piece):
        words = piece[value.start : value.end]
        if _is_a_concept(words) or _is_a_concept(piece[value.start : value.end + 1]):
            continue  # 初二 is a year at school, and 半月板 is in the knee.
        weight = 0.1 if words == "俩" else _value_weight(value)
        left, right = start + value.start, start + value.end
        key = _value_key(value)
        terms.append(Term(key, "value", left, right, words, frozenset([key]), weight, value))
        piece = _blanked(piece, value.start, value.end)
    for called in names.CALLED.finditer(piece):
        terms.append(_name(called[1], start + called.start(1)))
        piece = _blanked(piece, *called.span(1))
    terms += _word_terms(text, cut(piece), start)
    return sorted(terms, key=lambda term: term.start)


def _blanked(piece: str, left: int, right: int) -> str:
    left, right = max(left, 0), min(right, len(piece))
    return piece[:left] + "|" * (right - left) + piece[right:] if left < right else piece


def _is_a_concept(words: str) -> bool:
    concept = vocabulary().forms.get(words)
    return concept is not None and concept.kind in ("year", "body")


def _value_key(value: values.Value) -> str:
    """The same for any two spellings of a value."""
    if value.kind == "date":
        day = value.day
        return f"#{day.weekdays or (day.month, day.days, day.step, day.offsets[:1])}"
    return f"#{value.amount % 720 if value.kind == 'clock' else value.amount:g}"


def _value_weight(value: values.Value) -> float:
    """Times that are relative or vague are seldom worth holding against anyone."""
    if value.kind == "date":
        return 0.7 if value.day.month or value.day.days or len(value.day.weekdays) == 1 else 0.2
    rough = value.slack > abs(value.amount) * 0.14
    return 0.2 if value.unit == "part" or value.kind == "ordinal" or rough else 0.7


def _word_terms(text: Text, words: Sequence[Word], offset: int) -> list[Term]:
    terms: list[Term] = []
    position = 0
    while position < len(words):
        word = words[position]
        start = offset + word.start
        before = terms[-1] if terms and start - terms[-1].end <= word.text.isascii() else None
        concept, count = _phrase_at(words, position)
        if not concept and names.is_split_name(words, position, before):
            terms.append(_name(word.text + words[position + 1].text, start))
            position += 2
            continue
        if not concept and names.is_stray_pair(words, position):
            pair = word.text + words[position + 1].text
            terms.append(_name(pair, start)._replace(kind="noun", weight=_WEIGHTS["noun"]))
            position += 2
            continue
        position += count
        if concept:
            key, kind, implied = *concept, vocabulary().implied(concept.key)
        else:
            key, kind, implied = _meaning(word.text, word.tag)
        if kind != "stop":
            if count == 1 and names.is_name(text, word, start, kind, before):
                kind = "name"
            elif kind == "noun" and names.is_town(word, before):
                kind = "place"
            end = offset + words[position - 1].end
            weight = _WEIGHTS.get(kind, 1.0)
            terms.append(Term(key, kind, start, end, text.folded[start:end], implied, weight))
    return terms


def _phrase_at(words: Sequence[Word], position: int) -> tuple[Concept | None, int]:
    """The longest concept that spans several words from here, and how many it spans."""
    table, first = vocabulary(), words[position]
    english = first.tag == "eng"
    if (first.stem if english else first.text[0]) in table.openers:
        for count in range(min(_LONGEST_FORM, len(words) - position), 1, -1):
            run = words[position : position + count]
            if english:
                concept = table.stems.get(" ".join([word.stem for word in run]))
            else:
                form = "".join([word.text for word in run])
                concept = table.forms.get(form) if len(form) == run[-1].end - first.start else None
            if concept:
                return concept, count
    return None, 1


@lru_cache(maxsize=16384)
def _meaning(word: str, tag: str) -> tuple[str, str, frozenset[str]]:
    """A single word's key and kind, and what it implies."""
    table = vocabulary()
    concept = table.english(word) if tag == "eng" else table.forms.get(word)
    if not concept and word[-1] in "市省人":
        concept = table.forms.get(word[:-1])
        concept = concept if concept and concept.kind == "place" else None
    if concept:
        return *concept, table.implied(concept.key)
    if tag == "eng":
        key = stem(table.irregular.get(word, word))
        plain = "vague" if word.endswith("ly") else "word" if _ABSTRACT.search(word) else "noun"
        plain = "job" if word.endswith(("ologist", "ician")) else plain
        return key, "stop" if len(word) == 1 else plain, frozenset([key])
    if tag[0] in names.IDLE_TAGS:
        return word, "stop", frozenset()
    return _compound(word, tag)


def _compound(word: str, tag: str) -> tuple[str, str, frozenset[str]]:
    """A Chinese word that the table lacks may be made of some that it has: 养猫, 左膝, 猫粮."""
    table = vocabulary()
    splits = [(word[:at], word[at:]) for at in range(1, len(word))]
    parts: list[Concept] = []
    for left, right in splits:
        head, tail = table.forms.get(left), table.forms.get(right)
        if head and tail and tag not in _PROPER_TAGS:
            main = max(tail, head, key=lambda part: _WEIGHTS.get(part.kind, part.kind != "stop"))
            if head.kind in ("stop", "vague", "relation", "side") or tail.kind == "stop":
                both = table.implied(head.key) | table.implied(tail.key)
                return *main, both
        parts += [part for part in (head, tail) if part and part.kind not in ("stop", "vague")]
    implied = frozenset([word]).union(*(table.implied(part.key) for part in parts))
    if len(word) == 1:
        return word, "word" if tag[0] in "nv" else "vague", implied
    if len(word) > 2 and word[-1] in "员师" and not word.endswith(("会员", "成员", "人员")):
        return word, "job", implied
    if any(part.kind in ("body", "condition") for part in parts) and len(word) > 2:
        return word, "noun", implied
    if tag in _PROPER_TAGS or tag in _NOUN_TAGS:
        return word, "word" if word[-1] in _ABSTRACT_ENDINGS else "noun", implied
    return word, "word" if tag[0] in "vbx" else "vague", implied


def _name(word: str, start: int) -> Term:
    implied = _meaning(word, "nr")[2] | {word}
    return Term(word, "name", start, start + len(word), word, implied, 1.0)
