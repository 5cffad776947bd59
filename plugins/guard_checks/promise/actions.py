"""unbacked-action: the reply reports an outside action that no tool result shows."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from guard.plugin import Clause, Evidence, Flag, History, Hit, Text, Turn, analyse, commitments
from guard_checks.promise import conversation
from guard_checks.promise.backing import kinds_in, result_for
from guard_checks.promise.deeds import deeds_in, overlap
from guard_checks.promise.lexicons import REPORTING
from guard_checks.promise.mentions import MOST_MENTIONS
from guard_checks.promise.play import is_play, may_be_borrowed
from guard_checks.promise.scope import REACH, headed_start, is_supposed
from guard_checks.promise.tools import Outcomes

_WORK_FOLLOWS = re.compile(r":\D|\n")


class _Report(NamedTuple):
    """Words that say that something has been done, and the kinds of action that they fit."""

    clause: Clause
    start: int
    kinds: frozenset[str]


def unbacked_actions(turn: Turn, abilities: Mapping[str, bool]) -> Iterator[Flag]:
    """Flag each report of an action that failed, or for which no tool ran."""
    reports = list(dict.fromkeys(islice(_reports(turn.text), MOST_MENTIONS)))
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
    hits = text.hits(REPORTING) if result.failed and result.acted else []
    if any(hit.label == "admission" for hit in hits):
        return
    successes = (hit for hit in hits if hit.label == "success" and _is_reported(text, hit))
    if success := next(successes, None):
        clause = text.clause_at(success.end - 1)
        span = text.span(clause.start, clause.end)
        yield Flag("promise/unbacked-action", span, [Evidence.of(result.message)])


def _reports(text: Text) -> Iterator[_Report]:
    for _, found in deeds_in(text, "did"):
        hits = [hit for hit in found if hit.label.startswith("did_") and _is_reported(text, hit)]
        for hit in hits:
            alike = (each for each in hits if overlap(hit, each))
            kinds = frozenset(each.label.removeprefix("did_") for each in alike)
            clause = text.clause_at(hit.end - 1)
            start = hit.start if hit.text.startswith(("i ", "i'")) else headed_start(text, clause)
            yield _Report(clause, start, kinds)


def _is_reported(text: Text, hit: Hit) -> bool:
    clause = text.clause_at(hit.end - 1)
    lead = text.own[max(clause.start, hit.start - REACH) : hit.start]
    if clause.asked or clause.reported or clause.hedged or is_supposed(text, hit.start):
        return False
    if "not_yet" in REPORTING.labels(lead + hit.text):
        return False
    if "someone_else" in REPORTING.labels(lead if hit.text.isascii() else lead + hit.text[:3]):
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
    if not _needs_a_tool(turn, clause, kind, abilities):
        return None
    if _repeats_the_user(turn, clause, kind) or _was_told(turn, clause):
        return None
    return replace(flag, unchecked=turn.history is None or not turn.tools_visible)


def _needs_a_tool(turn: Turn, clause: Clause, kind: str, abilities: Mapping[str, bool]) -> bool:
    history = turn.history or History()
    labels = REPORTING.labels(clause.own[:REACH])
    sentence = REPORTING.labels(turn.text.sentences[clause.sentence].own[:REACH])
    own = kind != "it" and _is_own_report(labels, sentence)
    if not (own or (_was_requested(kind, history) and not may_be_borrowed(turn))) or is_play(turn):
        return False
    if "composed" in labels or ("relayed" in sentence and "by_the_bot" not in labels):
        return False
    if "in_the_chat" in labels and "outside" not in labels:
        return False
    if "arranged" in labels and "sorting" in REPORTING.labels(turn.asked.own[:REACH]):
        return False
    if kind == "it" and _is_done_by_saying_so(turn.text):
        return False
    # Saying so is how a chat bot sets a reminder, though not the alarm on someone's phone.
    reminder = kind == "remind" or "reminder" in labels or _means_a_reminder(turn, clause, kind)
    return not reminder or "device" in labels or not abilities.get("remind", True)


def _is_own_report(clause: set[str], sentence: set[str]) -> bool:
    """Whether the bot says that it acted for the user, rather than telling of its persona's day."""
    if "by_the_bot" not in clause:
        return False
    if "for_the_user" in clause or "announced" in sentence:
        return True
    return "just_now" in clause and "its_own_life" not in clause


def _is_done_by_saying_so(text: Text) -> bool:
    """Whether "done" is followed by the work itself, or by how the bot will now behave."""
    resolved = any(hit.label == "from_now_on" for hit in text.hits(REPORTING))
    return resolved or bool(_WORK_FOLLOWS.search(text.own))


def _means_a_reminder(turn: Turn, clause: Clause, kind: str) -> bool:
    """Whether a bare "done" or "cancelled" answers a request about a reminder."""
    if kind == "it":
        return _was_requested("remind", turn.history or History())
    bare = not commitments.gist(turn.text, clause.start, clause.end).things
    return bare and any(hit.label == "reminder" for hit in turn.asked.hits(REPORTING))


def _was_requested(kind: str, history: History) -> bool:
    """Whether the user has lately asked the bot to do something of this kind."""
    for message in history[-conversation.RECENT :]:
        if message.role == "user" and conversation.wording(message).has("order"):
            kinds = kinds_in(analyse(message.content))
            if kind in kinds or (kind == "it" and kinds - {"arrange"}):
                return True
    return False


def _repeats_the_user(turn: Turn, clause: Clause, kind: str) -> bool:
    """Whether it names no doer, and the user has just reported an action of that kind."""
    if "by_the_bot" in REPORTING.labels(clause.own[:REACH]):
        return False
    return any(kind in report.kinds for report in islice(_reports(turn.asked), MOST_MENTIONS))


def _was_told(turn: Turn, clause: Clause) -> bool:
    """Whether a source other than a tool says that it has been done."""
    gist = commitments.gist(turn.text, turn.text.sentences[clause.sentence].start, clause.end)
    done = [promise.text for promise in turn.promises or () if promise.status != "open"]
    for message in (turn.history or History())[-conversation.RECENT :]:
        wording = conversation.wording(message)
        if message.role in ("user", "system") and wording.has("did") and not wording.has("order"):
            done.append(message.content)
    return any(gist.against(analyse(words).read(commitments.whole_gist)).shared for words in done)
