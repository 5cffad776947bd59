"""Prometheus metrics. No label holds a user's text or ID."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from starlette.types import Scope

from guard.hookspecs import hookimpl
from guard.verdict import Verdict

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10, 60)


class Metrics:
    """A plugin that counts verdicts, and a counter of requests."""

    name = "metrics"

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._verdicts = Counter("guard_verdicts", "Verdicts.", ["result"], registry=registry)
        self._findings = Counter(
            "guard_findings", "Findings.", ["check", "rule", "level"], registry=registry
        )
        self._errors = Counter("guard_plugin_errors", "Plugins that raised.", registry=registry)
        self._requests = Histogram(
            "guard_request_seconds",
            "Time until the answer began.",
            ["route", "status"],
            buckets=_SECONDS,
            registry=registry,
        )

    @hookimpl
    def guard_verdict(self, verdict: Verdict) -> None:
        self._verdicts.labels("passed" if verdict.ok else "blocked").inc()
        self._errors.inc(len(verdict.errors))
        for finding in verdict.findings:
            self._findings.labels(finding.check, finding.rule, finding.level).inc()

    def count_request(self, scope: Scope, status: int, seconds: float) -> None:
        """Count a request under its route's pattern, of which there are few."""
        route = getattr(scope.get("route"), "path", "other")
        self._requests.labels(route, status).observe(seconds)
