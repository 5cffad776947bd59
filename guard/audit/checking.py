"""Checks a batch of conversations. This is the work that is shared out among processes."""

import threading
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from guard.audit.parts import Part
from guard.audit.phrases import phrases_in
from guard.audit.replies import Reply, replies_in
from guard.audit.results import Checked, Problem, Tally
from guard.audit.selection import Selection
from guard.errors import GuardError, validated
from guard.pipeline import Verifier
from guard.settings import Settings
from guard.text import shorten
from guard.turn import Turn
from guard.verdict import Verdict

_worker = threading.local()


@dataclass(frozen=True)
class Checking:
    """How replies are to be checked. It travels to each worker."""

    settings: Settings = field(default_factory=Settings)
    strict: bool = False
    """The transcript is all that the bot knew."""
    memory: Path | None = None
    selection: Selection = field(default_factory=Selection)
    run: uuid.UUID = field(default_factory=uuid.uuid4)


def check_batch(checking: Checking, parts: list[Part]) -> Checked:
    """Check on this thread's own `Checker`, which lasts for the run."""
    if getattr(_worker, "run", None) != checking.run:
        _worker.checker, _worker.run = Checker(checking), checking.run
    checker: Checker = _worker.checker
    return checker.check(parts)


class Checker:
    """Turns replies into verdicts, and verdicts into counts."""

    def __init__(self, checking: Checking) -> None:
        self._checking = checking
        self.verifier = Verifier(checking.settings)

    def check(self, parts: list[Part]) -> Checked:
        checked = Checked()
        for part in parts:
            for reply in replies_in(part):
                self._check(reply, checked)
        return checked

    def _check(self, reply: Reply, checked: Checked) -> None:
        if reason := self._checking.selection.leaves_out(reply.entry.message):
            checked.tally.totals[reason] += 1
            return
        try:
            turn = self._turn(reply)
        except GuardError as error:
            checked.refused.append(Problem(reply.part.file, reply.entry.line, str(error)))
            return
        verdict = self.verifier.verify_turn(turn)
        _count(checked.tally, reply, verdict)
        checked.tally.phrases.update(phrases_in(turn.text))
        if verdict.findings:
            checked.flagged.append(reply.flagged(verdict.findings))

    def _turn(self, reply: Reply) -> Turn:
        entry, strict = reply.entry, self._checking.strict
        known: dict[str, Any] = {"memories": entry.memories, "promises": entry.promises}
        if strict:
            known = {name: sources or () for name, sources in known.items()}
        fields = {
            "reply": entry.message.content,
            "history": reply.history,
            "recalled_ids": entry.recalled_ids,
            "user": reply.user,
            "group": entry.conversation.group,
            "now": entry.message.at,
            "media": entry.message.media or bool(entry.message.tool_calls),
            "tools_visible": strict or entry.conversation.tools_visible,
        }
        return validated(Turn, fields | known)


def _count(tally: Tally, reply: Reply, verdict: Verdict) -> None:
    blocks = {finding.check for finding in verdict.findings if finding.level == "block"}
    notes = {finding.check for finding in verdict.findings} - blocks
    chat, at = reply.chat, reply.entry.message.at
    tally.totals["replies"] += 1
    tally.totals["other_language"] += bool(verdict.skipped)
    tally.totals["unchecked"] += sum(finding.unchecked for finding in verdict.findings)
    tally.replies_by_chat[chat] += 1
    if at:
        tally.replies_by_day[at.date()] += 1
        tally.blocked_by_day[at.date()] += bool(blocks)
    if blocks:
        tally.totals["blocked"] += 1
        tally.blocked_by_chat[chat] += 1
        tally.blocked_by_check.update(blocks)
    if notes:
        tally.totals["noted"] += not blocks
        tally.noted_by_check.update(notes)
    for error in verdict.errors:
        tally.plugin_errors[shorten(":".join(error.split(":")[:2]), 120)] += 1
