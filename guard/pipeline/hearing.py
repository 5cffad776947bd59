"""The path from one turn to its verdict: check, review, conclude, observe."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from guard.errors import GuardError, unknown
from guard.pipeline.constraint import word_constraint
from guard.pipeline.phrases import allowed_spans, is_allowed, phrase_flags
from guard.pipeline.registry import Registry, call, describe
from guard.pipeline.scoring import WEIGHTS, score
from guard.rules import Flag, Review, Rule
from guard.settings import Settings
from guard.turn import Turn
from guard.verdict import Finding, Usage, Verdict

log = logging.getLogger("guard")

MOST_FINDINGS_A_RULE = 20

_PLUGIN_ERROR = Rule(
    id="pipeline/plugin-error",
    summary="A check could not run, and the settings say to block when that happens.",
    dimension="risk",
    en=("Answer again, plainly, and say only what you are sure of.",),
    zh=("请重新回答，说得简单些，只说有把握的内容。",),
    bad={},
    good={},
)


class Hearing:
    """The state of one verification. Nothing in it is shared, so verifiers are thread-safe."""

    def __init__(self, registry: Registry, settings: Settings, turn: Turn) -> None:
        self.registry, self.turn = registry, turn
        self.settings = settings.for_chat(user=turn.user, group=turn.group)
        self.foreign = turn.text.language == "other"
        self.allowed = allowed_spans(turn.text, self.settings)
        self.arguments = {"turn": turn, "settings": self.settings, "rules": registry.declared}
        self.flags: list[Flag] = []
        self._found: tuple[Finding, ...] | None = None
        self.errors = list(registry.broken)
        self.usage: list[Usage] = []

    def run(self) -> Verdict:
        """Call every hook, each apart from the others."""
        self._check()
        self._review()
        verdict = self._conclude()
        for hook in self.registry.implementations("guard_verdict"):
            with self._isolated(hook.plugin_name):
                call(hook, turn=self.turn, verdict=verdict)
        if len(self.errors) > len(verdict.errors):  # An observer's failure blocks nothing.
            return verdict.model_copy(update={"errors": tuple(self.errors)})
        return verdict

    def _check(self) -> None:
        for hook in self.registry.implementations("guard_check"):
            declared = self.registry.rules_by_plugin.get(hook.plugin_name)
            if not declared or any(map(self._applies, declared)):
                with self._isolated(hook.plugin_name):
                    self._admit(call(hook, **self.arguments) or ())
        self._admit(phrase_flags(self.turn.text, self.settings), any_language=True)

    def _review(self) -> None:
        for hook in self.registry.implementations("guard_review"):
            with self._isolated(hook.plugin_name):
                review = call(hook, findings=self._findings(), **self.arguments)
                if review is not None:
                    self._apply(review)

    def _apply(self, review: Review) -> None:
        if review.usage:
            self.usage.append(review.usage)
        confirmed = [Flag(f.rule_id, f.span, f.evidence) for f in review.confirm]
        settled = {(f.rule_id, f.span) for f in (*review.confirm, *review.clear)}
        self.flags = [flag for flag in self.flags if (flag.rule, flag.span) not in settled]
        self._found = None
        self._admit([*confirmed, *review.add], any_language=True)

    def _conclude(self) -> Verdict:
        findings = self._findings()
        if self.errors and self.settings.on_error == "block":
            findings += (self._finding(Flag(_PLUGIN_ERROR.id, (0, 0)), discreet=True),)
            findings = tuple(sorted(findings, key=_reading_order))
        blocks = [finding for finding in findings if finding.level == "block"]
        worst = max(blocks, key=self._gravity, default=None)
        rules = self.registry.declared if self.foreign else ()
        return Verdict(
            findings=findings,
            constraint=worst.constraint if worst else "",
            scores=score([(self._rule(f.rule_id).dimension, f.level) for f in findings]),
            errors=tuple(self.errors),
            skipped=tuple(sorted({rule.check for rule in rules if not rule.any_language})),
            usage=tuple(self.usage),
        )

    def _admit(self, flags: Iterable[Flag], *, any_language: bool = False) -> None:
        for flag in flags:
            if flag.rule not in self.registry.rules:
                raise GuardError(unknown("rule", flag.rule, self.registry.rules))
            start, end = flag.span
            if not 0 <= start <= end <= len(self.turn.reply):
                raise GuardError(f"{flag.rule}: the span {flag.span} lies outside the reply")
            if self._applies(self.registry.rules[flag.rule], any_language=any_language):
                self.flags.append(flag)

    def _applies(self, rule: Rule, *, any_language: bool = False) -> bool:
        readable = any_language or rule.any_language or not self.foreign
        return readable and self._level(rule) != "off"

    def _level(self, rule: Rule) -> str:
        levels = self.settings.rules
        return levels.get(rule.id) or levels.get(rule.check) or rule.level

    def _findings(self) -> tuple[Finding, ...]:
        if self._found is None:
            self._found = self._word_findings()
        return self._found

    def _word_findings(self) -> tuple[Finding, ...]:
        # What a private source backs may stand in any quote, so then nothing is quoted.
        discreet = any(
            flag.rule.endswith("/private")
            or (self.turn.group is not None and any(source.private for source in flag.evidence))
            for flag in self.flags
        )
        by_rule: dict[str, dict[tuple[int, int], Finding]] = {}
        for flag in sorted(self.flags, key=lambda flag: flag.unchecked or not flag.sure):
            found = by_rule.setdefault(flag.rule, {})
            if len(found) < MOST_FINDINGS_A_RULE and not is_allowed(flag.span, self.allowed):
                found.setdefault(flag.span, self._finding(flag, discreet=discreet))
        findings = [finding for found in by_rule.values() for finding in found.values()]
        return tuple(sorted(findings, key=_reading_order))

    def _finding(self, flag: Flag, *, discreet: bool) -> Finding:
        rule, sure = self._rule(flag.rule), flag.sure and not flag.unchecked
        quote = self.turn.reply[slice(*flag.span)]
        constraint = word_constraint(
            rule,
            self.turn.text.language or self.turn.asked.language,
            quote="" if discreet else quote,
            evidence="" if discreet or not flag.evidence else flag.evidence[0].text,
        )
        return Finding(
            check=rule.check,
            rule=rule.id.partition("/")[2],
            level="block" if sure and self._level(rule) == "block" else "note",
            span=flag.span,
            quote=quote,
            evidence=tuple(flag.evidence),
            summary=rule.summary,
            constraint=constraint,
            sure=sure,
            unchecked=flag.unchecked,
        )

    def _rule(self, rule_id: str) -> Rule:
        return self.registry.rules.get(rule_id, _PLUGIN_ERROR)

    def _gravity(self, finding: Finding) -> tuple[bool, float]:
        """A leak comes first, since it cannot be taken back; then the weightier dimension."""
        return finding.rule == "private", WEIGHTS[self._rule(finding.rule_id).dimension]

    @contextmanager
    def _isolated(self, plugin: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.exception("plugin %s raised", plugin)
            self.errors.append(describe(plugin, error))


def _reading_order(finding: Finding) -> tuple[bool, tuple[int, int], str]:
    return finding.level != "block", finding.span, finding.rule_id
