"""unbacked-action: the reply reports an outside action that no tool result shows."""

import re
from collections.abc import Iterator, Mapping

from guard.plugin import Clause, Evidence, Flag, Hit, History, Text, Turn, analyse, commitments
from guard_checks.promise import conversation
from guard_checks.promise.deeds import DEEDS, deeds_in, is_play
from guard_checks.promise.scope import is_supposed
from guard_checks.promise.tools import Outcome, Outcomes

_FOR_THE_USER = re.compile(r"\b(?:you|your)\b|[帮给替为把][你您咱]|[你您]的")
_BY_THE_BOT = re.compile(
    r"\bi\b|^\W*(?:just |already )?[a-z]+(?:ed|sent|paid)\b|^your \w+(?: \w+)? ha(?:s|ve) (?:now )?been|我|[帮替给][你您咱]|^[刚已]"
)
_JUST_NOW = re.compile(r"^(?:just|already)\b|'ve\b|\b(?:i have|went ahead)\b|[刚已].{5}")
_ITS_OWN_LIFE = re.compile(
    r"\b(?:my|myself|me|once|ago|last|bought|before|many)\b|买了|自己|我的|我们|给我|以前|曾"
)
_SOMEONE_ELSE = re.compile(
    r"(?<![帮给替为把])[你您他她](?![的们])|既然|等|别人|对方|官方|\b(?:once|when|after|until|before|sure"
    r"|you've|you have|glad|often|usually|says?|means?|like|check|whether)\b"
)
_NOT_YET = re.compile(
    r"没|未|不[了到成能]|无法|失败|会(?![议员])|可以|就[能好行]|记得|先把|建议|最好|一般|通常|[后再]$"
    r"|n't|\b(?:not|never|no|nothing|failed|tried|would|could|will|should)\b|'ll"
)
_IN_THE_CHAT = re.compile(
    r"\b(?:above|below|here)\b|\bsent you\b|上面|下面|如下|发给?[你您]|给[你您]发|在群里"
)
_ITS_OWN_RECORDS = re.compile(
    r"\b(?:list|items|points|steps|paragraphs?|draft|promise|deal|pact|challenge|quiz|check-?ins?)\b"
    "|约定|打卡|清单|草稿|文案"
)
_OUTSIDE = re.compile(r"mail|inbox|\$|邮|短信|微信|红包")
_ADMISSION = re.compile(
    r"n't|\b(?:not|fail\w*|unable|error|sorry|unfortunately|afraid|declined|rejected|problem|cannot|no"
    r"|again|but|bounced|full|out)\b|没|未|不[了到成行足上够]|无法|失败|抱歉|报错|出错|可惜|满|超时|但|拒"
)
# An order is also paid for, and an appointment or a reminder is also on the calendar.
_AKIN = ({"book", "pay"}, {"book", "arrange"}, {"remind", "arrange"})


def unbacked_actions(turn: Turn, abilities: Mapping[str, bool]) -> Iterator[Flag]:
    """Flag each report of an action that failed, or for which no tool ran."""
    text = turn.text
    for _, hits in deeds_in(text, "did"):
        reports = [hit for hit in hits if hit.label.startswith("did_") and _is_reported(text, hit)]
        for hit in reports:
            # Where the same words fit several kinds of action, one that is backed is enough.
            alike = [each for each in reports if each.start < hit.end and hit.start < each.end]
            kinds = {each.label.removeprefix("did_") for each in alike}
            clause = text.clause_at(hit.end - 1)
            flags = [
                _judge(turn, clause, kind, abilities) for kind in kinds - {"something"} or kinds
            ]
            if all(flags) and flags[0]:
                yield flags[0]
                break


def _is_reported(text: Text, hit: Hit) -> bool:
    clause = text.clause_at(hit.end - 1)
    lead = text.own[clause.start : hit.start]
    if clause.asked or clause.reported or clause.hedged or is_supposed(text, hit.start):
        return False
    if _NOT_YET.search(lead + hit.text):
        return False
    if _SOMEONE_ELSE.search(lead if hit.text.isascii() else lead + hit.text[:3]):
        return False
    return not text.own.startswith(("的", "后", "之后", "以后", "再", "就", "吗", "没"), hit.end)


def _judge(turn: Turn, clause: Clause, kind: str, abilities: Mapping[str, bool]) -> Flag | None:
    text, history = turn.text, turn.history or History()
    span = text.span(clause.start, clause.end)
    outcomes = history.indexed(Outcomes)
    if kind == "something":  # Any past tense will do, when a call has just failed unmentioned.
        result = outcomes.last_of_turn
        if result and result.failed and result.acted and not _ADMISSION.search(text.own):
            return Flag("promise/unbacked-action", span, [Evidence.of(result.message)])
        return None
    if not (outcomes.results or _is_own_report(clause, kind) or _was_requested(kind, history)):
        return None
    gist = commitments.gist(text, clause.start, clause.end)
    if result := _result_for(kind, gist, text, outcomes.results):
        evidence = [Evidence.of(result.message)]
        return Flag("promise/unbacked-action", span, evidence) if result.failed else None
    if _needs_a_tool(turn, clause, kind, abilities) and not _was_told(turn, clause):
        unchecked = turn.history is None or not turn.tools_visible
        return Flag("promise/unbacked-action", span, unchecked=unchecked)
    return None


def _needs_a_tool(turn: Turn, clause: Clause, kind: str, abilities: Mapping[str, bool]) -> bool:
    history = turn.history or History()
    if not (_is_own_report(clause, kind) or _was_requested(kind, history)) or is_play(turn):
        return False
    if kind == "it" and re.search(r":\s|:\D|\n", turn.text.own):  # The work itself follows.
        return False
    inside = _IN_THE_CHAT.search(clause.own) or _ITS_OWN_RECORDS.search(clause.own)
    if inside and not _OUTSIDE.search(clause.own):
        return False
    # Saying so is how a chat bot sets a reminder, though not the alarm on someone's phone.
    reminder = kind == "remind" or re.search("remind|提醒", clause.own)
    reminder = reminder or (kind == "it" and _was_requested("remind", history))
    on_a_device = re.search("phone|手机", clause.own)
    return not reminder or bool(on_a_device) or not abilities.get("remind", True)


def _is_own_report(clause: Clause, kind: str) -> bool:
    """Whether the bot says that it acted for the user, rather than telling of its persona's day."""
    if kind == "it" or not _BY_THE_BOT.search(clause.own):
        return False
    if _FOR_THE_USER.search(clause.own):
        return True
    return bool(_JUST_NOW.search(clause.own)) and not _ITS_OWN_LIFE.search(clause.own)


def _result_for(
    kind: str, gist: commitments.Gist, reply: Text, results: list[Outcome]
) -> Outcome | None:
    """The result that a report speaks of: of a fitting kind, most alike, and the latest try."""
    fitting = [result for result in results[-50:] if result.acted and _fits(kind, result)]
    if not any(gist.against(result.gist).shared for result in fitting):
        # A tool of no known kind may have done anything, unless the reply says what else it did.
        said = reply.read(commitments.whole_gist)
        fitting = [
            r for r in fitting if _kinds(analyse(r.name)) or not _is_spoken_for(r, gist, said)
        ]
    if not fitting:
        return None
    best = max(reversed(fitting), key=lambda result: gist.against(result.gist).score)
    retries = (r for r in reversed(fitting) if r.name == best.name and r.call == best.call)
    return next(retries)


def _is_spoken_for(result: Outcome, report: commitments.Gist, reply: commitments.Gist) -> bool:
    name = analyse(result.name).read(commitments.whole_gist)
    return len(report.things) > 1 and not report.chinese and reply.against(name).shared > 0


def _fits(kind: str, result: Outcome) -> bool:
    kinds = _kinds(analyse(result.name))
    return kind == "it" or not kinds or kind in kinds or any({kind, k} in _AKIN for k in kinds)


def _kinds(text: Text) -> set[str]:
    labels = (hit.label for hit in text.hits(DEEDS))
    return {label.removeprefix("about_") for label in labels if label.startswith("about_")}


def _was_requested(kind: str, history: History) -> bool:
    """Whether the user has lately asked the bot to do something of this kind."""
    for message in history[-conversation.RECENT :]:
        if message.role == "user" and conversation.wording(message).has("order"):
            kinds = _kinds(analyse(message.content))
            if kind in kinds or (kind == "it" and kinds - {"arrange"}):
                return True
    return False


def _was_told(turn: Turn, clause: Clause) -> bool:
    """Whether a source other than a tool says that it has been done."""
    gist = commitments.gist(turn.text, turn.text.sentences[clause.sentence].start, clause.end)
    done = [promise.text for promise in turn.promises or () if promise.status != "open"]
    for message in (turn.history or History())[-conversation.RECENT :]:
        wording = conversation.wording(message)
        if message.role in ("user", "system") and wording.has("did") and not wording.has("order"):
            done.append(message.content)
    return any(gist.against(analyse(words).read(commitments.whole_gist)).shared for words in done)
