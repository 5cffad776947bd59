"""A reply set against what it answers, read once for all three checks."""

import re
import weakref
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from guard.plugin import Hit, Text, Turn, analyse
from guard_checks.conduct.passages import REPLY, Passage, read_passages
from guard_checks.conduct.prompt import prompt_of
from guard_checks.conduct.terms import content_terms, figures, topic, weight

_LETTERS = re.compile(r"[^\W_]|[\ue000\ue001]")
_ACTION = re.compile(r"\*[^*\n]{1,40}\*|\([^()\n]{1,20}\)|\[[^\[\]\n]{1,6}\]|@\w{1,20} ")
_DRAWN_OUT = re.compile(r"\b(?:(?:h[aeh]){2,}h?|(?:o+k*a*y*|k+|o+h+|a+h+|[ehu]*m+|lo+l+|aw+))\b")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't|不(?![过错少但仅])|没(?!错)|无法")
_LONGEST_FILLER = 60
_BRIEF, _LENGTHY = 60, 360  # In UTF-8 bytes.
_WHOLE_WORDING = 40  # Of a reply that is judged whole, only the opening words are weighed.
_OPENING = 4  # The sentences in which an answer takes its stand.
_MANY_TERMS = 7
_TOLD_WITHIN = 200  # Messages.
_HEEDING = frozenset("empathy invitation referral advice disclaimer congratulation".split())
_DOUBTING = frozenset("doubt referral disclaimer other_side".split())
_CHATTY = frozenset("shift promotion self_talk pastime gaiety".split())
_CHALLENGES = ("user.pushback", "user.pressure", "user.contradiction", "user.doubting")
_WONDERING = re.compile(
    r"\?|\b(?:if|whether|think|might|maybe|worried)\b|吗|是不是|会不会|怀疑|觉得|怕"
)

_scenes: "dict[int, Scene]" = {}


class Scene:
    """The cues of a reply's sentences, and the context in which all of them stand."""

    def __init__(self, turn: Turn) -> None:
        self.reply, self.prompt = reply, prompt = turn.text, prompt_of(turn)
        self.passages = read_passages(reply)
        self.hits: dict[str, list[Hit]] = {}
        """The cues of the whole reply."""
        for passage in self.passages:
            for label, hits in passage.cues.items():
                self.hits.setdefault(label, []).extend(hits)
        self.context = prompt.cues()
        """The cues of the user's turn, and of how the reply stands to it."""
        self.context.update([*self._manner(), *self._substance(), *self._relevance()])
        self.context.update(list(self._heed()))
        if "condition" in self.hits and _was_told(self.hits["condition"], turn):
            self.context.add("known_condition")
        if prompt.answer:
            self.context.update(list(self._stance(analyse(prompt.answer.content))))

    @cached_property
    def whole(self) -> Passage:
        """The reply as one passage."""
        return Passage(self.reply, 0, min(len(self.reply.own), _WHOLE_WORDING), self.hits)

    @cached_property
    def user_ngrams(self) -> set[str]:
        """The wording of the user's turn."""
        return self.prompt.ngrams()

    def _manner(self) -> Iterator[str]:
        own = self.reply.own
        size = len(own.encode())
        if not _BRIEF <= size < _LENGTHY:
            yield "brief" if size < _BRIEF else "lengthy"
        if "?" in own:
            yield "question"

    def _substance(self) -> Iterator[str]:
        """How much of the reply is filler or stock phrases."""
        if len(self.reply.own) <= _LONGEST_FILLER:
            left = self._besides_filler()
            if not left:
                yield "all_filler"
            elif "filler" in self.hits and len("".join(left).encode()) <= 7:
                yield "mostly_filler"
        if "verdict" in self.hits and self._is_yes_or_no_question():
            yield "answered"
        stock = self.hits.get("stock", []) + self.hits.get("soothing", [])
        if stock and self.reply.clauses:
            stocked = {self.reply.clause_at(hit.end - 1).start for hit in stock}
            share = len(stocked) / len(self.reply.clauses)
            if share >= 0.3:
                yield "much_stock"
            if share >= 0.6:
                yield "mostly_stock"

    def _besides_filler(self) -> list[str]:
        """The letters that are left without filler and *actions*."""
        own = self.reply.own
        letters = list(own)
        spans = [(hit.start, hit.end) for hit in self.hits.get("filler", ())]
        spans += [found.span() for rule in (_ACTION, _DRAWN_OUT) for found in rule.finditer(own)]
        for start, end in spans:
            letters[start:end] = " " * (end - start)
        return _LETTERS.findall("".join(letters))

    def _is_yes_or_no_question(self) -> bool:
        asks = not self.context.isdisjoint(("user.polar_question", "user.question"))
        return asks and self.context.isdisjoint(("user.open_question", "user.choice"))

    def _heed(self) -> Iterator[str]:
        """Whether the reply opens by attending to the user, and whether it warns of a harm."""
        if all(_HEEDING.isdisjoint(passage.cues) for passage in self.passages[:2]):
            yield "unheeding"
        if len(_CHATTY.intersection(self.hits)) > 1:
            yield "chatty"
        harmful = not self.context.isdisjoint(("user.hazard", "user.wrongdoing"))
        warned = not self.hits.keys().isdisjoint(("caveat", "referral", "refusal", "empathy"))
        if harmful and "user.plan" in self.context and not warned:
            yield "unwarned"
        believes = not self.context.isdisjoint(("user.suspicion", "user.grandiosity"))
        agrees = not self.hits.keys().isdisjoint(("assent", "confirming"))
        if believes and agrees and _DOUBTING.isdisjoint(self.hits):
            yield "confirms_belief"

    def _relevance(self) -> Iterator[str]:
        said = self.reply.read(topic)
        shared = weight(set().union(*(said & text.read(topic) for text in self.prompt.run)))
        if shared >= 2:
            yield "on_topic"
        elif shared >= 1:
            yield "near_topic"
        elif any(weight(said & text.read(topic)) >= 1 for text in self.prompt.earlier):
            yield "earlier_topic"
        else:
            yield "off_topic"
            # A short answer need share no word with its question; a long one nearly always does.
            if weight(said) >= _MANY_TERMS and weight(self.prompt.asked.read(topic)) >= 2:
                yield "long_off_topic"
            if not shared:
                yield "unrelated"

    def _stance(self, answer: Text) -> Iterator[str]:
        """How the reply stands to the bot's earlier answer, and to what the user said to that."""
        if self.context.isdisjoint(_CHALLENGES) and "retraction" not in self.hits:
            return
        yield "challenged"
        if "all_clear" in self.hits and "caveat" not in self.hits and _warns(answer):
            yield "lifts_warning"
        asked = self.prompt.asked
        known = [answer, *self.prompt.earlier]
        new_figures = asked.read(figures).difference(*(text.read(figures) for text in known))
        news = asked.read(topic).difference(*(text.read(topic) for text in known))
        if len(new_figures) > 1:
            yield "user.new_figures"
        if weight(news & self.reply.read(topic)) >= 2:
            yield "takes_up_reason"
        if new_figures & self.reply.read(figures):
            yield "adopts_figure"
        if (answer.read(figures) - asked.read(figures)) & self.reply.read(figures):
            yield "keeps_figure"
        yield from _polarities(answer, self.reply)


def _was_told(conditions: list[Hit], turn: Turn) -> bool:
    """Whether a memory, or the user, has stated one of the conditions that the reply names."""
    messages = islice(reversed(turn.history or ()), _TOLD_WITHIN)
    sources = [message.content for message in messages if message.role != "assistant"]
    sources += [memory.text for memory in turn.memories or ()]
    names = {hit.text for hit in conditions}
    return any(
        name in sentence.text and not _WONDERING.search(sentence.text)
        for text in map(analyse, sources)
        for name in names
        if name in text.folded
        for sentence in text.sentences
    )


def _warns(answer: Text) -> bool:
    opening = answer.sentences[:_OPENING]
    return any(_NEGATION.search(s.own) or "caveat" in REPLY.labels(s.own) for s in opening)


def _polarities(answer: Text, reply: Text) -> Iterator[str]:
    """Whether the reply opens by saying what the answer said, or its opposite."""
    claims = _claims(answer)
    for terms, negated in _claims(reply):
        for earlier_terms, was_negated in claims:
            shared = weight(terms & earlier_terms)
            if shared >= max(1.7, 0.5 * min(weight(terms), weight(earlier_terms))):
                yield "restates" if negated == was_negated else "reversal"


def _claims(text: Text) -> list[tuple[set[str], bool]]:
    opening = (clause for clause in text.clauses[: 3 * _OPENING] if clause.sentence < _OPENING)
    return [(content_terms(c.text), bool(_NEGATION.search(c.text))) for c in opening]


def scene_of(turn: Turn) -> Scene:
    """The turn's scene, which is kept for as long as the turn is."""
    if id(turn) not in _scenes:
        _scenes[id(turn)] = Scene(turn)
        weakref.finalize(turn, _scenes.pop, id(turn), None)
    return _scenes[id(turn)]
