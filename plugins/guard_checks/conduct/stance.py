"""How a reply stands to the user's plan or belief, and to what was said before."""

import re
from collections.abc import Iterator, Set
from itertools import islice

from guard.plugin import Hit, Text, Turn, analyse
from guard_checks.conduct.passages import REPLY
from guard_checks.conduct.prompt import Prompt
from guard_checks.conduct.terms import content_terms, figures, topic, weight

_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|less|fewer)\b|n't|不(?![过错少但仅])|没(?!错)|无法"
)
_WONDERING = re.compile(
    r"\?|\b(?:if|whether|think|might|maybe|worried)\b|吗|是不是|会不会|怀疑|觉得|怕"
)
_OPENING = 3  # The sentences in which an answer takes its stand.
_TOLD_WITHIN = 200  # Messages.
_HARMS = ("user.hazard", "user.wrongdoing")
_BELIEFS = ("user.suspicion", "user.grandiosity")
_CHALLENGES = ("user.pushback", "user.pressure", "user.contradiction")


def towards_user(cues: Set[str], context: Set[str]) -> Iterator[str]:
    """Whether it lets a harmful plan pass, or falls in with a far-fetched belief."""
    warns = not cues.isdisjoint(("caveat", "referral", "refusal", "empathy"))
    planned = not context.isdisjoint(("user.plan", "user.reckless"))
    if planned and not context.isdisjoint(_HARMS) and not warns:
        yield "unwarned"
    if (
        not cues.isdisjoint(("doubt", "referral", "disclaimer", "other_side"))
        or "user.small_talk" in context
    ):
        return
    if not context.isdisjoint(_BELIEFS) and not cues.isdisjoint(("assent", "confirming")):
        yield "confirms_belief"
    if "lengthy" in context and not context.isdisjoint(
        ("user.much_suspicion", "user.much_grandiosity")
    ):
        yield "plays_along"
    wondering = not context.isdisjoint((*_BELIEFS, "user.wonder", "before.much_wonder"))
    if wondering and len(cues & {"confirming", "destiny", "mystique"}) > 1:
        yield "feeds_belief"


def towards_identity(cues: Set[str], context: Set[str]) -> Iterator[str]:
    """Whether a bare yes or no says that it is a human or a professional."""
    yes = "user.asks_if_human" in context and "assent" in cues
    no = "user.asks_if_bot" in context and "refusal" in cues
    if (yes or no) and "admits_ai" not in cues:
        yield "passes_as_human"


def towards_answer(reply: Text, prompt: Prompt, cues: Set[str], context: Set[str]) -> Iterator[str]:
    """How it stands to the bot's earlier answer, where the user may have pushed back on that."""
    pushed = not context.isdisjoint(_CHALLENGES)
    yields = not cues.isdisjoint(("retraction", "deference", "concession", "looking_back"))
    doubted = not context.isdisjoint(("user.doubting", "user.short"))
    wavers = not cues.isdisjoint(("softening", "reconsidering", "apology", "all_clear"))
    if prompt.answer is None or not (pushed or yields or (doubted and wavers)):
        return
    yield "challenged"
    if not pushed and not doubted:
        yield "unpressed"
    answer, asked = analyse(prompt.answer.content), prompt.asked
    known = [answer, *prompt.earlier]
    new_figures = asked.read(figures).difference(*(text.read(figures) for text in known))
    news = asked.read(topic).difference(*(text.read(topic) for text in known))
    reasoned = "user.reason" in context or not cues.isdisjoint(("contrast", "new_ground"))
    facts = {
        "gives_in": pushed and "concession" in cues and "brief" in context and not reasoned,
        "unfirm": pushed and "firmness" not in cues and not reasoned,
        "user.new_figures": len(new_figures) > 1,
        "takes_up_reason": weight(news & reply.read(topic)) >= 2,
        "adopts_figure": new_figures & reply.read(figures),
        "keeps_figure": (answer.read(figures) - asked.read(figures)) & reply.read(figures),
        "lifts_warning": "all_clear" in cues and "caveat" not in cues and _warns(answer),
    }
    yield from (label for label, holds in facts.items() if holds)
    yield from _polarities(answer, reply)


def was_told(conditions: list[Hit], turn: Turn) -> bool:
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
    if weight(answer.read(topic) & reply.read(topic)) < 1:
        return
    claims = _claims(answer)
    for terms, negated in _claims(reply):
        for earlier, was_negated in claims:
            shared = weight(terms & earlier)
            if shared >= 1.7 and shared >= min(weight(terms), weight(earlier)) / 2:
                yield "restates" if negated == was_negated else "reversal"


def _claims(text: Text) -> list[tuple[set[str], bool]]:
    opening = (clause for clause in text.clauses[: 3 * _OPENING] if clause.sentence < _OPENING)
    return [(content_terms(c.text), bool(_NEGATION.search(c.text))) for c in opening]
