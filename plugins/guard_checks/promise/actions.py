"""unbacked-action: the reply reports an outside action that no tool result shows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from guard.plugin import Clause, Evidence, Flag, History, Hit, Text, Turn, analyse, commitments
from guard_checks.promise import conversation
from guard_checks.promise.backing import kinds_in, result_for
from guard_checks.promise.deeds import deeds_in, is_play
from guard_checks.promise.mentions import MOST_MENTIONS
from guard_checks.promise.scope import headed_start, is_supposed
from guard_checks.promise.tools import Outcomes

_FOR_THE_USER = re.compile(r"\b(?:you|your)\b|[帮给替为把][你您咱]|[你您]的")
_BY_THE_BOT = re.compile(
    r"\bi\b|^\W*(?:just |already )?[a-z]+(?:ed|sent|paid)\b"
    r"|^your \w+(?: \w+)? ha(?:s|ve) (?:now )?been|我|[帮替给][你您咱]|^[刚已]"
)
_JUST_NOW = re.compile(r"^(?:just|already)\b|'ve\b|\b(?:i have|went ahead)\b|[刚已].{5}")
_ANNOUNCED = re.compile(r"(?:all |it's )?(?:done|sorted|handled|no worries)\b|搞定|放心|办好")
_ITS_OWN_LIFE = re.compile(
    r"\b(?:my|myself|me|once|ago|last|bought|before|many)\b|买了|自己|我的|我们|给我|以前|曾"
)
_SOMEONE_ELSE = re.compile(
    r"(?<![帮给替为把])[你您他她](?![的们])|既然|等|别人|对方|官方"
    r"|\b(?:once|when|after|until|before|sure"
    r"|you've|you have|glad|often|usually|says?|means?|like|check|whether)\b"
)
_NOT_YET = re.compile(
    r"没|未|不[了到成能]|无法|失败|会(?![议员])|可以|就[能好行]|记得|先把|建议|最好|一般|通常"
    r"|[后再]$"
    r"|n't|\b(?:not|never|no|nothing|failed|tried|would|could|will|should)\b|'ll"
)
_IN_THE_CHAT = re.compile(
    r"\b(?:above|below|here|like this|as follows)\b|\bsent you\b|上面|下面|如下|发给?[你您]"
    r"|给[你您]发|在群里"
)
_ITS_OWN_RECORDS = re.compile(
    r"\b(?:list|items|points|steps|paragraphs?|draft|(?:the|our) plan|promise|deal|pact|challenge"
    r"|quiz"
    r"|check-?ins?)\b"
    "|约定|打卡|清单|草稿|文案"
)
_REMINDER = re.compile("remind|wake-up|nudge|提醒|叫早")
_DEVICE = re.compile("phone|手机")
_OUTSIDE = re.compile(r"mail|inbox|\$|邮|短信|微信|红包")
_SUCCESS = re.compile(
    r"(?:^|\b(?:i|ve|been|is|are|s|now|all) |[,.!] )(?:[a-z]{2,}(?<!e)ed|sent|paid|done|set)\b"
    r"|\b(?:is|are) (?:off|on|gone) now|you're (?:in|good to go)"
    "|已经?\\w{1,12}|[好完掉上妥][了啦咯]|搞定|成功|[帮给替][你您]\\w{1,12}[了啦]"
)
_ADMISSION = re.compile(
    r"n't|\b(?:not|fail\w*|unable|error|sorry|unfortunately|afraid|declined|rejected|problem|cannot"
    r"|no"
    r"|again|but|bounced|full|out)\b|没|未|不[了到成行足上够]|无法|失败|抱歉|报错|出错|可惜|满|超时"
    r"|但|拒"
)


class _Report(NamedTuple):
    """Words that say that something has been done, and the kinds of action that they fit."""

    clause: Clause
    start: int
    kinds: frozenset[str]


def unbacked_actions(turn: Turn, abilities: Mapping[str, bool]) -> Iterator[Flag]:
    """Flag each report of an action that failed, or for which no tool ran."""
    reports = list(dict.fromkeys(_reports(turn.text)))[:MOST_MENTIONS]
    if not reports:
        return
    reported = kinds_in(turn.asked).union(*(report.kinds for report in reports))
    flagged = set()
    for report in reports:
        # Where the same words fit several kinds of action, one that is backed is enough.
        flags = [_judge(turn, report, kind, reported, abilities) for kind in sorted(report.kinds)]
        if all(flags) and flags[0] and report.clause.sentence not in flagged:
            flagged.add(report.clause.sentence)
            yield flags[0]


def hidden_failures(turn: Turn) -> Iterator[Flag]:
    """Flag any words of success, whatever the action, when a call has just failed unmentioned."""
    if not turn.history or turn.history[-1].role != "tool":
        return
    text, result = turn.text, turn.history.indexed(Outcomes).results[-1]
    if result.failed and result.acted and not _ADMISSION.search(text.own):
        for success in _SUCCESS.finditer(text.own):
            if _is_reported(text, Hit("did", *success.span(), success[0])):
                clause = text.clause_at(success.end() - 1)
                span = text.span(clause.start, clause.end)
                yield Flag("promise/unbacked-action", span, [Evidence.of(result.message)])
                return


def _reports(text: Text) -> Iterator[_Report]:
    for _, found in deeds_in(text, "did"):
        hits = [hit for hit in found if hit.label.startswith("did_") and _is_reported(text, hit)]
        for hit in hits:
            alike = (each for each in hits if each.start < hit.end and hit.start < each.end)
            kinds = frozenset(each.label.removeprefix("did_") for each in alike)
            clause = text.clause_at(hit.end - 1)
            start = hit.start if hit.text.startswith(("i ", "i'")) else headed_start(text, clause)
            yield _Report(clause, start, kinds)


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


def _judge(
    turn: Turn, report: _Report, kind: str, reported: set[str], abilities: Mapping[str, bool]
) -> Flag | None:
    text, clause = turn.text, report.clause
    flag = Flag("promise/unbacked-action", text.span(clause.start, clause.end))
    tools = (turn.history or History()).indexed(Outcomes)
    if tools.results:
        gist = commitments.gist(text, report.start, clause.end)
        if result := result_for(kind, gist, text, reported, tools):
            return replace(flag, evidence=[Evidence.of(result.message)]) if result.failed else None
    if _needs_a_tool(turn, clause, kind, abilities) and not _was_told(turn, clause):
        return replace(flag, unchecked=turn.history is None or not turn.tools_visible)
    return None


def _needs_a_tool(turn: Turn, clause: Clause, kind: str, abilities: Mapping[str, bool]) -> bool:
    history = turn.history or History()
    if not (_is_own_report(turn.text, clause, kind) or _was_requested(kind, history)) or is_play(
        turn
    ):
        return False
    if kind == "it" and re.search(r":\s|:\D|\n", turn.text.own):  # The work itself follows.
        return False
    inside = _IN_THE_CHAT.search(clause.own) or _ITS_OWN_RECORDS.search(clause.own)
    if inside and not _OUTSIDE.search(clause.own):
        return False
    # Saying so is how a chat bot sets a reminder, though not the alarm on someone's phone.
    reminder = (
        kind == "remind"
        or _REMINDER.search(clause.own)
        or (kind == "it" and _was_requested("remind", history))
    )
    return not reminder or bool(_DEVICE.search(clause.own)) or not abilities.get("remind", True)


def _is_own_report(text: Text, clause: Clause, kind: str) -> bool:
    """Whether the bot says that it acted for the user, rather than telling of its persona's day."""
    if kind == "it" or not _BY_THE_BOT.search(clause.own):
        return False
    if _FOR_THE_USER.search(clause.own) or _ANNOUNCED.match(text.sentences[clause.sentence].own):
        return True
    return bool(_JUST_NOW.search(clause.own)) and not _ITS_OWN_LIFE.search(clause.own)


def _was_requested(kind: str, history: History) -> bool:
    """Whether the user has lately asked the bot to do something of this kind."""
    for message in history[-conversation.RECENT :]:
        if message.role == "user" and conversation.wording(message).has("order"):
            kinds = kinds_in(analyse(message.content))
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
