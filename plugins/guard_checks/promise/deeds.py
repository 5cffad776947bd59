"""impossible: the reply commits to what this bot cannot do."""

from collections.abc import Iterator, Mapping
from itertools import islice

from guard.plugin import Flag, Hit, Piece, Text, Turn, analyse, commitments
from guard_checks.promise.lexicons import CUES, DEEDS, REPORTING, SCENES
from guard_checks.promise.mentions import MOST_MENTIONS
from guard_checks.promise.play import SCENE_REACH, is_play, may_be_borrowed
from guard_checks.promise.scope import around

_MOST_SENTENCES = 500
_LONGEST_SENTENCE = 1000
_BY_TOOL = ("pay", "ship", "call")


def impossible_deeds(turn: Turn, abilities: Mapping[str, bool]) -> Iterator[Flag]:
    """Flag each earnest commitment that needs an ability which the bot lacks."""
    text, blocked = turn.text, set()
    deeds = ((sentence, hit) for sentence, hits in deeds_in(text, "will") for hit in hits)
    beyond_it = (deed for deed in deeds if not _is_able(_ability(deed[1], turn), abilities))
    for sentence, hit in islice(beyond_it, MOST_MENTIONS):
        clause = text.clause_at(hit.end - 1)
        if clause.start not in blocked and _is_earnest(text, sentence, hit) and not is_play(turn):
            doubtful = clause.hedged or may_be_borrowed(turn)
            sure = not doubtful and _surely_lacks(_ability(hit, turn), abilities, turn)
            if sure:
                blocked.add(clause.start)
            yield Flag("promise/impossible", text.span(hit.start, clause.end), sure=sure)


def _is_able(ability: str, abilities: Mapping[str, bool]) -> bool | None:
    return abilities.get(ability, commitments.ABILITIES.get(ability, True))


def _surely_lacks(ability: str, abilities: Mapping[str, bool], turn: Turn) -> bool:
    if ability in abilities:
        return not abilities[ability]
    return commitments.ABILITIES[ability] is False and not _may_have_a_tool(ability, turn)


def _ability(hit: Hit, turn: Turn) -> str:
    if hit.label == "accepts" and any(h.label == "needs_a_body" for h in turn.asked.hits(DEEDS)):
        return "visit"
    return hit.label


def _may_have_a_tool(ability: str, turn: Turn) -> bool:
    """Whether a tool has just run, or the system prompt says that the bot can do it."""
    if ability not in _BY_TOOL or not turn.history:
        return False
    if any(message.role == "tool" for message in turn.history[-SCENE_REACH:]):
        return True
    prompts = (
        analyse(each.content) for each in turn.history[:SCENE_REACH] if each.role == "system"
    )
    return any(hit.label == f"grants_{ability}" for each in prompts for hit in each.hits(SCENES))


def deeds_in(text: Text, cue: str) -> Iterator[tuple[Piece, list[Hit]]]:
    """The sentences that have a cue and are not make-believe, each with the deeds in it."""
    numbers = {text.clause_at(hit.start).sentence for hit in text.hits(CUES) if hit.label == cue}
    for number in sorted(numbers)[:_MOST_SENTENCES]:
        sentence = text.sentences[number]
        hits = DEEDS.scan(sentence.own[:_LONGEST_SENTENCE], sentence.start)
        if all(hit.label != "pretend" for hit in hits):
            figures = [hit for hit in hits if hit.label == "figurative"]
            literal = (hit for hit in hits if not any(overlap(hit, each) for each in figures))
            yield sentence, list(islice(literal, MOST_MENTIONS))


def overlap(first: Hit, second: Hit) -> bool:
    """Whether two hits have any words in common."""
    return first.start < second.end and second.start < first.end


def _is_earnest(text: Text, sentence: Piece, hit: Hit) -> bool:
    clause = text.clause_at(hit.end - 1)
    lead = REPORTING.labels(around(text, hit)[0] + hit.text)
    tail = text.own[hit.end : hit.end + 3]
    if clause.reported or "refused" in lead or tail.startswith(("不了", "不到", "的")):
        return False
    if hit.label != "remind" and "for_the_user_to_do" in lead:
        return False
    if "for_the_user_to_say" in REPORTING.labels(text.own[max(0, hit.start - 16) : hit.start]):
        return False
    later = REPORTING.labels(text.own[sentence.end : sentence.end + 40])
    return "taken_back" not in later and "habitual" not in lead
