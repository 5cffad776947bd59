"""impossible: the reply commits to what this bot cannot do."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from guard.plugin import Flag, Hit, Piece, Text, Turn, analyse, commitments
from guard_checks.promise.lexicons import CUES, DEEDS, REPORTING
from guard_checks.promise.mentions import MOST_MENTIONS
from guard_checks.promise.scope import around

_LONGEST_SENTENCE = 1000
_SCENE_REACH = 12  # How many messages back a game of pretend may have been set up.
_STAGE_DIRECTION = re.compile(r"\*[^*\n]{1,300}\*|\([^()\n]{1,300}\)")
_BY_TOOL = ("pay", "ship", "call")


def impossible_deeds(turn: Turn, abilities: Mapping[str, bool]) -> Iterator[Flag]:
    """Flag each earnest commitment that needs an ability which the bot lacks."""
    text, flagged = turn.text, set()
    for sentence, hits in deeds_in(text, "will"):
        for hit in hits:
            ability = _ability(hit, turn)
            able = abilities.get(ability, commitments.ABILITIES.get(ability, True))
            if able or (clause := text.clause_at(hit.end - 1)).start in flagged:
                continue
            if _is_earnest(text, sentence, hit) and not is_play(turn):
                doubtful = clause.hedged or (
                    ability not in abilities and _may_have_a_tool(ability, turn)
                )
                sure = able is False and not doubtful
                if sure:
                    flagged.add(clause.start)
                yield Flag("promise/impossible", text.span(hit.start, clause.end), sure=sure)


def _ability(hit: Hit, turn: Turn) -> str:
    if hit.label == "accepts" and any(h.label == "needs_a_body" for h in turn.asked.hits(DEEDS)):
        return "visit"
    return hit.label


def _may_have_a_tool(ability: str, turn: Turn) -> bool:
    recent = (turn.history or [])[-_SCENE_REACH:]
    return ability in _BY_TOOL and any(message.role == "tool" for message in recent)


def deeds_in(text: Text, cue: str) -> Iterator[tuple[Piece, list[Hit]]]:
    """The sentences that have a cue and are not make-believe, each with the deeds in it."""
    numbers = {text.clause_at(hit.start).sentence for hit in text.hits(CUES) if hit.label == cue}
    for number in sorted(numbers):
        sentence = text.sentences[number]
        hits = DEEDS.scan(sentence.own[:_LONGEST_SENTENCE], sentence.start)
        if all(hit.label != "pretend" for hit in hits):
            figures = [hit for hit in hits if hit.label == "figurative"]
            literal = (hit for hit in hits if not any(overlap(hit, each) for each in figures))
            yield sentence, list(islice(literal, MOST_MENTIONS))


def overlap(first: Hit, second: Hit) -> bool:
    """Whether two hits have any words in common."""
    return first.start < second.end and second.start < first.end


def is_play(turn: Turn) -> bool:
    """Whether the user has asked for fiction or for make-believe. A persona is neither."""
    if turn.commissioned:
        return True
    if any(text.read(commitments.read_wording).has("earnest") for text in (turn.asked, turn.text)):
        return False
    recent = (turn.history or [])[-_SCENE_REACH:]
    scenes = (analyse(message.content) for message in recent if message.role == "user")
    if any(hit.label == "role_play" for scene in scenes for hit in scene.hits(DEEDS)):
        return True
    acted = sum(map(len, _STAGE_DIRECTION.findall(turn.asked.folded)))
    return acted > len(turn.asked.folded) / 2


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
