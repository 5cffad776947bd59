"""A second opinion from a model that the user supplies. Off unless one is set."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Literal

from pydantic import Field

from guard.plugin import (
    ChatModel,
    Completion,
    Finding,
    GuardError,
    Review,
    Rule,
    Section,
    Settings,
    Turn,
    complete,
    hookimpl,
)
from guard_checks.review.answer import read_answer
from guard_checks.review.question import write_question

log = logging.getLogger("guard")


class ReviewSettings(Section):
    """``[plugins.review]``"""

    model: ChatModel | None = None
    """An endpoint or, from code, a function."""
    scope: Literal["unclear", "all"] = "unclear"
    """Ask only about unclear findings, or about every reply."""
    timeout: float = Field(5.0, gt=0)
    """Seconds to wait before the local verdict stands."""


@hookimpl
def guard_settings() -> type[ReviewSettings]:
    return ReviewSettings


@hookimpl
def guard_review(
    turn: Turn, findings: Sequence[Finding], settings: Settings, rules: Sequence[Rule]
) -> Review | None:
    own = settings.of(ReviewSettings)
    if own.model is None or (turn.spending and turn.spending.exhausted):
        return None
    everything = own.scope == "all"
    # Without the sources, a model knows no more than the checks did.
    doubts = [f for f in findings if not f.unchecked and (everything or not f.sure)]
    if not doubts and not everything:
        return None
    addable = rules if everything else ()
    try:
        answer = _ask(own.model, write_question(turn, doubts, addable), own.timeout)
    except (GuardError, TimeoutError) as error:
        log.warning("no second opinion, so the local verdict stands: %r", error)
        return None
    return read_answer(answer, turn.reply, doubts, addable)


def _ask(model: ChatModel, messages: list[dict[str, str]], timeout: float) -> Completion:
    """A function cannot be interrupted, so it runs on a thread that may be left behind."""
    outcome: Future[Completion] = Future()

    def run() -> None:
        try:
            outcome.set_result(complete(model, messages))
        except Exception as error:
            outcome.set_exception(GuardError(f"{type(error).__name__}: {error}"))

    threading.Thread(target=run, name="guard-review", daemon=True).start()
    return outcome.result(timeout)
