"""Pairs a reported action with the tool result that it speaks of."""

from collections.abc import Collection

from guard.plugin import Text, analyse, commitments
from guard_checks.promise.lexicons import KINDS
from guard_checks.promise.tools import Outcome, Outcomes

_MOST_RESULTS = 50
# An order is also paid for, and an appointment or a reminder is also on the calendar.
_AKIN = ({"book", "pay"}, {"book", "arrange"}, {"remind", "arrange"})


def kinds_in(text: Text) -> set[str]:
    """The kinds of action that a request asks for, or that a tool is named after."""
    return {hit.label for hit in text.hits(KINDS)}


def result_for(
    kind: str, report: commitments.Gist, reply: Text, reported: Collection[str], tools: Outcomes
) -> Outcome | None:
    """The result that best fits one report, among all the kinds that are reported or asked for."""
    acts = [result for result in tools.results if result.acted]
    fitting = [result for result in acts if _is_of_kind(result, kind)][-_MOST_RESULTS:]
    if not fitting:
        # Tools have any names, so one of another kind will do unless it is spoken for.
        fitting = [
            result
            for result in acts[-_MOST_RESULTS:]
            if report.against(result.gist).shared
            or (result in tools.this_turn and not _is_spoken_for(result, report, reply, reported))
        ]

    def fit(result: Outcome) -> tuple[int, bool, bool]:
        # A failure that the report names counts against it; one that it does not name, does not.
        shared = report.against(result.gist).shared
        return shared, result in tools.this_turn, result.failed == bool(shared)

    standing = (r for n, r in enumerate(fitting) if not _is_retried(r, fitting[n + 1 :]))
    return max(standing, key=fit, default=None)


def _is_retried(result: Outcome, later: list[Outcome]) -> bool:
    """Whether a later call was another try at much the same thing."""
    return any(
        (each.name == result.name or each.call == result.call != "")
        and (
            each.call == result.call or (result.failed and not each.failed and _alike(result, each))
        )
        for each in later
    )


def _alike(first: Outcome, second: Outcome) -> bool:
    calls = [
        analyse(each.call.replace('"', " ")).read(commitments.whole_gist)
        for each in (first, second)
    ]
    return not calls[0].against(calls[1]).ours


def _is_of_kind(result: Outcome, kind: str) -> bool:
    kinds = kinds_in(analyse(result.name))
    return kind == "it" or kind in kinds or any({kind, other} in _AKIN for other in kinds)


def _is_spoken_for(
    result: Outcome, report: commitments.Gist, reply: Text, reported: Collection[str]
) -> bool:
    """Whether another part of the reply is the account of this result."""
    name = analyse(result.name)
    if kinds := kinds_in(name):
        return not kinds.isdisjoint(reported)
    mentioned = reply.read(commitments.whole_gist).against(name.read(commitments.whole_gist))
    return len(report.things) > 1 and mentioned.shared > 0
