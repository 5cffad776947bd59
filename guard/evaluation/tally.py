"""Counts what was caught and what was falsely blocked."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from guard.errors import GuardError, unknown
from guard.evaluation.cases import Case
from guard.pipeline import Verifier
from guard.verdict import Finding

_Z_95 = 1.96


@dataclass(frozen=True)
class Result:
    """A case, and the blocking findings of the check that it labels."""

    case: Case
    blocks: tuple[Finding, ...]

    @property
    def right(self) -> bool:
        """Whether the check did what the label expects."""
        return bool(self.blocks) == (self.case.expect == "block")


@dataclass(frozen=True)
class Rate:
    """So many out of so many."""

    count: int
    of: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        if not self.of:
            return 0.0, 1.0
        square = _Z_95**2
        centre = (self.count + square / 2) / (self.of + square)
        spread = self.count * (self.of - self.count) / self.of + square / 4
        half = _Z_95 * math.sqrt(spread) / (self.of + square)
        return max(0.0, centre - half), min(1.0, centre + half)


@dataclass(frozen=True)
class Row:
    """The two rates of one check in one language."""

    check: str
    lang: str
    caught: Rate
    false_alarms: Rate


def judge(cases: Iterable[Case], verifier: Verifier) -> list[Result]:
    """Verify each case. Cases are scored by check, not by rule."""
    checks = {rule.check for rule in verifier.rules} | {"all"}
    results = []
    for case in cases:
        if case.check not in checks:
            raise GuardError(f"case {case.id}: {unknown('check', case.check, checks)}")
        verdict = verifier.verify_turn(case.turn)
        if verdict.errors:
            raise GuardError(f"case {case.id}: a plugin failed: {verdict.errors[0]}")
        blocks = (f for f in verdict.findings if f.level == "block")
        results.append(Result(case, tuple(f for f in blocks if case.check in (f.check, "all"))))
    return results


def tally(results: list[Result]) -> list[Row]:
    """A row for each check and language, and last their total."""
    groups = defaultdict(list)
    for result in results:
        groups[result.case.check, result.case.lang].append(result)
    return [_row(*key, groups[key]) for key in sorted(groups)] + [_row("total", "", results)]


def _row(check: str, lang: str, results: list[Result]) -> Row:
    faults = [bool(r.blocks) for r in results if r.case.expect == "block"]
    clean = [bool(r.blocks) for r in results if r.case.expect == "pass"]
    return Row(check, lang, Rate(sum(faults), len(faults)), Rate(sum(clean), len(clean)))
