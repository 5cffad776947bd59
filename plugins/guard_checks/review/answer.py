"""Reads the reviewing model's answer. What it does not back with the reply's words is ignored."""

import logging
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from guard.plugin import Completion, Finding, Flag, GuardError, Review, Rule, json_in

log = logging.getLogger("guard")


class _Quoting(BaseModel, defer_build=True, str_strip_whitespace=True):
    quote: str = Field(min_length=1)


class _Decision(_Quoting):
    finding: int
    decision: Literal["confirm", "clear"]


class _Fault(_Quoting):
    rule: str


class _Answer(BaseModel, defer_build=True):
    decisions: tuple[_Decision, ...] = ()
    faults: tuple[_Fault, ...] = ()


def read_answer(
    completion: Completion, reply: str, findings: Sequence[Finding], addable: Sequence[Rule]
) -> Review:
    """The review that an answer amounts to. A bad answer changes nothing, but is still paid for."""
    try:
        answer = _Answer.model_validate(json_in(completion.text))
    except (GuardError, ValidationError):
        log.warning("the second opinion could not be read, so the local verdict stands")
        return Review(usage=completion.usage)
    numbered = dict(enumerate(findings))
    decided = {
        finding: said.decision
        for said in answer.decisions
        if (finding := numbered.get(said.finding)) and _quotes(said.quote, finding, reply)
    }
    known = {rule.id for rule in addable}
    return Review(
        confirm=[finding for finding, decision in decided.items() if decision == "confirm"],
        clear=[finding for finding, decision in decided.items() if decision == "clear"],
        add=[
            Flag(fault.rule, (start, start + len(fault.quote)))
            for fault in answer.faults
            if fault.rule in known and (start := reply.find(fault.quote)) >= 0
        ],
        usage=completion.usage,
    )


def _quotes(quote: str, finding: Finding, reply: str) -> bool:
    """Whether the words stand in the reply, overlapping the finding."""
    start, end = finding.span
    return quote in reply[max(0, start - len(quote) + 1) : end + len(quote) - 1]
