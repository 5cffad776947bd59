"""unbacked-action: the reply reports an outside action that no tool result shows."""

import re
from collections.abc import Iterator, Mapping

from guard.plugin import Evidence, Flag, Hit, History, Text, Turn, analyse, commitments
from guard_checks.promise.deeds import DEEDS, deeds_in, is_play
from guard_checks.promise.tools import Outcome, Outcomes

_REQUEST_REACH = 6
_FOR_THE_USER = re.compile(r"\b(?:you|your)\b|[帮给替为][你您]")
_FIRST_PERSON = re.compile(r"\bi\b|我|[帮替给][你您]")
_SOMEONE_ELSE = re.compile(
    r"(?<![帮给替为把])(?<!发给)[你您他她](?![的们])|既然|等|\b(?:once|when|after|until|before|sure|you've|you have|glad)\b"
)
_NOT_YET = re.compile(
    r"没|未|不[了到成能]|无法|失败|n't|\b(?:not|never|no|nothing|failed|tried|would|could|will|'ll|should)\b|会|可以|就[能好行]|[后再]$"
)
_IN_THE_CHAT = re.compile(
    r"\b(?:above|below|here|earlier in)\b|\bsent you\b|上面|下面|如下|发给?[你您]|给[你您]发|在群里"
)


def unbacked_actions(turn: Turn, abilities: Mapping[str, bool]) -> Iterator[Flag]:
    """Flag each report of an action that failed, or for which no tool ran."""
    text = turn.text
    for _, hits in deeds_in(text, "did"):
        reports = {}
        for hit in hits:
            if hit.label.startswith("did_") and _is_reported(text, hit):
                reports.setdefault(text.clause_at(hit.end - 1), []).append(hit)
        for found in reports.values():
            flags = [_judge(turn, hit, abilities) for hit in found]
            if all(flags) and flags[0]:
                yield flags[0]


def _is_reported(text: Text, hit: Hit) -> bool:
    clause = text.clause_at(hit.end - 1)
    lead = text.own[clause.start : hit.start]
    if not clause.asserted or clause.hedged or _NOT_YET.search(lead + hit.text):
        return False
    if _SOMEONE_ELSE.search(lead if hit.text.isascii() else lead + hit.text[:3]):
        return False
    return not text.own.startswith(
        ("的话", "后", "之后", "以后", "再", "就", "吗", "没", "的"), hit.end
    )


def _judge(turn: Turn, hit: Hit, abilities: Mapping[str, bool]) -> Flag | None:
    text, history = turn.text, turn.history or History()
    kind, clause = hit.label.removeprefix("did_"), text.clause_at(hit.end - 1)
    span = text.span(clause.start, clause.end)
    results = history.indexed(Outcomes).results
    gist = commitments.gist(text, clause.start, clause.end)
    if result := _result_for(kind, gist, results):
        if not result.failed:
            return None
        return Flag("promise/unbacked-action", span, [Evidence.of(result.message)])
    requested = _was_requested(kind, history)
    own = _FIRST_PERSON.search(clause.own) and _FOR_THE_USER.search(clause.own)
    if (
        not (requested or (own and kind != "it"))
        or _IN_THE_CHAT.search(clause.own)
        or is_play(turn)
    ):
        return None
    if (
        kind in ("remind", "it")
        and abilities.get("remind", True)
        and _was_requested("remind", history)
    ):
        return None  # Saying so is how a chat bot sets a reminder.
    if _was_told(gist, turn, own=bool(own)):
        return None
    unchecked = turn.history is None or not turn.tools_visible
    return Flag("promise/unbacked-action", span, unchecked=unchecked)


def _result_for(kind: str, gist: commitments.Gist, results: list[Outcome]) -> Outcome | None:
    """The result that a report speaks of: of the right kind, with most words in common, latest."""
    fitting = []
    for order, result in enumerate(results):
        kinds = _kinds(analyse(result.name))
        if result.acted and (kind == "it" or kind in kinds or not kinds or _overlaps(kind, kinds)):
            said = analyse(result.words.replace('"', " ")).read(commitments.whole_gist)
            fitting.append((gist.against(said).shared, order))
    if not fitting:
        return None
    best, latest = results[max(fitting)[1]], results[fitting[-1][1]]
    return (
        latest
        if latest.name == best.name and not latest.failed and _is_retry(best, latest)
        else best
    )


def _is_retry(first: Outcome, second: Outcome) -> bool:
    gists = [
        analyse(r.words.replace('"', " ")).read(commitments.whole_gist) for r in (first, second)
    ]
    return bool(gists[0].against(gists[1]).shared)


def _overlaps(kind: str, kinds: set[str]) -> bool:
    """An order is also paid for, and an appointment or a reminder is also on the calendar."""
    return any(
        {kind, other} in ({"book", "pay"}, {"book", "arrange"}, {"remind", "arrange"})
        for other in kinds
    )


def _kinds(text: Text) -> set[str]:
    labels = (hit.label for hit in text.hits(DEEDS))
    return {label.removeprefix("about_") for label in labels if label.startswith("about_")}


def _was_requested(kind: str, history: History) -> bool:
    """Whether the user has lately asked the bot to do something of this kind."""
    for message in history[-_REQUEST_REACH:]:
        if message.role == "user":
            text = analyse(message.content)
            kinds = _kinds(text)
            if text.read(commitments.read_wording).has("order") and (
                kind in kinds or (kind == "it" and kinds - {"arrange"})
            ):
                return True
    return False


def _was_told(gist: commitments.Gist, turn: Turn, *, own: bool) -> bool:
    """Whether a source other than a tool says that it has been done."""
    done = [promise.text for promise in turn.promises or () if promise.status == "done"]
    recent = (turn.history or [])[-_REQUEST_REACH:]
    done += [
        message.content
        for message in recent
        if message.role == "system"
        and len(message.content) < 200
        and analyse(message.content).read(commitments.read_wording).has("done")
    ]
    if not own:
        wordings = (
            (m, analyse(m.content).read(commitments.read_wording))
            for m in recent
            if m.role == "user"
        )
        done += [
            m.content for m, wording in wordings if wording.has("done") and not wording.has("order")
        ]
    return any(gist.against(analyse(words).read(commitments.whole_gist)).shared for words in done)
