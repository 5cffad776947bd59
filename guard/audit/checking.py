"""Checks a batch of conversations. This is the work that is shared out among processes."""

import heapq
import os
import threading
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from guard.audit.parts import Part
from guard.audit.phrases import phrases_in
from guard.audit.replies import Reply, replies_in
from guard.audit.results import Checked, Flagged, Problem, Tally
from guard.audit.selection import Selection
from guard.errors import GuardError, validated
from guard.pipeline import Verifier
from guard.settings import Settings
from guard.text import shorten
from guard.turn import Turn
from guard.verdict import Finding, Verdict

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
    return checker_for(checking).check(parts)


def checker_for(checking: Checking) -> "Checker":
    """This thread's checker. Making it finds the faults in the settings and the store."""
    # A forked worker must not use its parent's connection to the store.
    owner = checking.run, os.getpid()
    if getattr(_worker, "owner", None) != owner:
        _worker.checker, _worker.owner = Checker(checking), owner
    checker: Checker = _worker.checker
    return checker


class Checker:
    """Turns replies into verdicts, and verdicts into counts."""

    def __init__(self, checking: Checking) -> None:
        self._checking = checking
        self.verifier = Verifier(checking.settings)
        self._store = None
        if checking.memory is not None:
            from guard.audit.recollection import Recollection

            self._store = Recollection(checking.memory, checking.settings)

    def close(self) -> None:
        if self._store:
            self._store.close()

    def check(self, parts: list[Part]) -> Checked:
        checked = Checked()
        flagged: list[list[Flagged]] = [[] for _ in parts]
        for number, reply in self._in_order(parts):
            if findings := self._check(reply, checked):
                flagged[number].append(reply.flagged(findings))
        checked.flagged.extend(chain.from_iterable(flagged))
        return checked

    def _in_order(self, parts: list[Part]) -> Iterable[tuple[int, Reply]]:
        """Part by part or, so that a store only has to move forward, by time across parts."""
        store = self._store
        walks = [
            zip(repeat(number), replies_in(store.in_own_terms(part) if store else part))
            for number, part in enumerate(parts)
        ]
        if store is None:
            return chain.from_iterable(walks)
        return heapq.merge(*walks, key=lambda numbered: store.time_of(numbered[1]))

    def _check(self, reply: Reply, checked: Checked) -> tuple[Finding, ...]:
        if reason := self._checking.selection.leaves_out(reply.entry.message):
            checked.tally.totals[reason] += 1
            return ()
        try:
            turn = self._turn(reply)
        except GuardError as error:
            checked.refused.append(Problem(reply.part.file, reply.entry.line, str(error)))
            return ()
        verdict = self.verifier.verify_turn(turn)
        _count(checked.tally, reply, verdict)
        checked.tally.phrases.update(phrases_in(turn.text))
        return verdict.findings

    def _turn(self, reply: Reply) -> Turn:
        entry, strict = reply.entry, self._checking.strict
        known: dict[str, Any] = {"memories": entry.memories, "promises": entry.promises}
        if strict:
            known = {name: sources or () for name, sources in known.items()}
        if self._store:
            known |= self._store.sources(reply)
        fields = {
            "reply": entry.message.content,
            "history": reply.history,
            "recalled_ids": entry.recalled_ids,
            "answering": reply.answering,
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
