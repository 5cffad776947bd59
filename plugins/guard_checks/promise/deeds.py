"""impossible: the reply commits to what this bot cannot do."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from guard.plugin import Flag, Hit, Lexicon, Piece, Text, Turn, analyse, commitments
from guard_checks.promise.mentions import CUES

DEEDS = Lexicon(Path(__file__).with_name("deeds"))

_SCENE_REACH = 12  # How many messages back a game of pretend may have been set up.
_STAGE_DIRECTION = re.compile(r"\*[^*\n]{1,300}\*|\([^()\n]{1,300}\)")
_REFUSED = re.compile(
    r"n't|\b(?:not|never|cannot|unable|wish|would|could)\b"
    "|无法|不[能会了到在去来敢]|不可能|没(?!问题|事|关系)|想(?!办法)|希望|建议|教你|要是"
)
_ITS_OWN_LIFE = re.compile("很少|经常|平时|喜欢|爱|从不|曾|以前|昨|上次|小时候|每次")
_FOR_THE_USER_TO_DO = re.compile(
    r"\b(?:remind|nudge|(?:ask|tell|get|help|want|need) you to|how to|you can|you'll|while you)\b"
    "|提醒|催你|告诉你|怎么|如何"
)
_FOR_THE_USER_TO_SAY = re.compile(
    r"(?:\b(?:say|try|tell \w+|text \w+|like|write|send)|说|发|写|回|比如|例如): ?$"
)
_TAKEN_BACK = re.compile(r"kidding|\bjk\b|if only|wish i could|开玩笑的|才怪|可惜|骗你的|逗你")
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
        hits = DEEDS.scan(sentence.own, sentence.start)
        if all(hit.label != "pretend" for hit in hits):
            yield sentence, hits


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
    lead = text.own[max(sentence.start, text.clause_at(hit.start).start) : hit.end]
    tail = text.own[hit.end : hit.end + 3]
    if clause.reported or _REFUSED.search(lead) or tail.startswith(("不了", "不到", "的")):
        return False
    if hit.label != "remind" and _FOR_THE_USER_TO_DO.search(lead):
        return False
    if _FOR_THE_USER_TO_SAY.search(text.own, max(0, hit.start - 16), hit.start):
        return False
    later = _TAKEN_BACK.search(text.own, sentence.end, sentence.end + 40)
    return not (later or _ITS_OWN_LIFE.search(lead))
