"""A fault inside the guard is logged, and costs the reply only if the settings say so."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from guard.settings import Settings
from guard.verdict import Finding, Verdict

log = logging.getLogger("guard")


class Faults:
    """What has gone wrong in one exchange."""

    def __init__(self) -> None:
        self._errors: dict[str, str] = {}

    @contextmanager
    def contained(self, step: str) -> Iterator[None]:
        """Run a step whose failure must not reach the host."""
        try:
            yield
        except Exception as error:
            log.exception("%s failed", step)
            self._errors[step] = f"{step}: {type(error).__name__}: {error}"

    def added_to(self, verdict: Verdict, settings: Settings) -> Verdict:
        """The verdict, naming each fault, and blocking under ``on_error = "block"``."""
        unnamed = [error for error in self._errors.values() if error not in verdict.errors]
        if not unnamed:
            return verdict
        verdict = verdict.model_copy(update={"errors": (*verdict.errors, *unnamed)})
        if settings.on_error == "pass" or not verdict.ok:
            return verdict
        finding = Finding(
            check="pipeline",
            rule="guard-error",
            level="block",
            span=(0, 0),
            quote="",
            summary="The guard itself failed, and the settings say to block when that happens.",
        )
        return verdict.model_copy(update={"findings": (finding, *verdict.findings)})
