"""Promises: memories of the kind ``promise``, each with a maker, a due date and a status."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal, Unpack

from guard.claims import commitments
from guard.errors import GuardError, validated
from guard.memory.admission import admit, dated, draft
from guard.memory.cards import AMONG, Cards, listed
from guard.memory.listing import Page, Selection, list_memories
from guard.memory.scope import Viewer
from guard.memory.source import Edit, Source
from guard.memory.stored import Details, StoredMemory, Terms
from guard.records import Party, Promise, Status
from guard.text import Span

Promises = list[Promise]

_OPEN_IN_A_TURN = 100
_CLOSED_IN_A_TURN = 20


class PromiseBook:
    """``store.promises``"""

    def __init__(self, source: Source) -> None:
        self._source = source

    def add(
        self,
        text: str,
        *,
        by: Party | None = "assistant",
        due: datetime | str | None = None,
        **details: Unpack[Details],
    ) -> Promise:
        """Record a promise between the assistant and ``user``."""
        terms = validated(Terms, {"by": by, "due": due})
        if isinstance(terms.due, datetime):
            terms = terms.model_copy(update={"due": self._source.calendar.moment(terms.due)})
        new = draft(self._source.calendar, text, {**details, "kind": "promise"}, promise=terms)
        return _as_promise(self._source.write(lambda e: admit(e, dated(e.cards, new)).memory))

    def close(self, promise_id: str, status: Status = "done") -> Promise:
        """Mark a promise as done or cancelled; or, after a mistake, as open again."""

        def decide(edit: Edit) -> StoredMemory:
            memory = edit.cards.require(promise_id)
            if memory.promise is None:
                raise GuardError(f"{promise_id!r} is not a promise")
            closed = memory.revised(promise={**dict(memory.promise), "status": status})
            edit.record("close", put=[closed])
            return closed

        return _as_promise(self._source.write(decide))

    def observe(
        self,
        text: str,
        *,
        speaker: Literal["assistant", "user"],
        skip: Iterable[Span] = (),
        **details: Unpack[Details],
    ) -> Promises:
        """Record the commitments in a message, and the cancellations. Returns what changed.

        Commitments that touch a span in ``skip`` drew a finding, and are left out.
        """
        at = self._source.calendar.local(details.get("at"))
        viewer = Viewer.of(self._source.settings, details.get("user"), details.get("group"))
        changed = [
            self.close(memory.id, "cancelled")
            for memory in self._source.read(lambda cards: _in_view(cards, viewer, "live"))
            if memory.user == viewer.user and commitments.cancels(text, memory.text)
        ]
        flagged = tuple(skip)
        fields: dict[str, Any] = {**details, "at": at, "source": speaker}
        for made in commitments.new_commitments(text, speaker=speaker, at=at):
            if not any(start < made.span[1] and made.span[0] < end for start, end in flagged):
                changed.append(self.add(made.text, by=made.by, due=made.due, **fields))
        return changed

    def for_chat(
        self, *, user: str | None = None, group: str | None = None, about: Iterable[str] = ()
    ) -> Promises:
        """The open promises and the latest closed ones that a chat may see, for the checks."""
        viewer = Viewer.of(self._source.settings, user, group, about)
        found = self._source.read(
            lambda cards: _in_view(cards, viewer, "live") + _in_view(cards, viewer, "closed")
        )
        return [_as_promise(viewer.marked(memory)) for memory in found]

    def due(
        self, before: datetime | None = None, *, user: str | None = None, group: str | None = None
    ) -> Promises:
        """The open promises that fall due by a time, or by now; the earliest first."""
        calendar = self._source.calendar
        limit = calendar.moment(before)
        timed = [
            (calendar.moment(promise.due), promise)
            for promise in self.list(user=user, group=group, status="open")
            if isinstance(promise.due, datetime)
        ]
        return [promise for due, promise in sorted(timed, key=lambda pair: pair[0]) if due <= limit]

    def list(
        self,
        *,
        user: str | None = None,
        group: str | None = None,
        status: Status | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Promises:
        """Promises on record, oldest first."""
        filters = {"user": user, "group": group, "kind": "promise", "state": None}
        condition = validated(Selection, filters).condition(self._source.calendar)
        condition = condition.also("state IN ('live', 'closed')")
        if status is not None:
            sql = "coalesce(json_extract(record, '$.promise.status'), 'open') = ?"
            condition = condition.also(sql, validated(Terms, {"status": status}).status)
        page = validated(Page, {"limit": limit, "offset": offset})
        found = self._source.read(lambda cards: list_memories(cards, condition, page))
        return [_as_promise(memory) for memory in found]


def _in_view(cards: Cards, viewer: Viewer, state: str) -> list[StoredMemory]:
    shelves = (s.number for s in viewer.shelves(cards) if s.state == state and viewer.sees(s))
    limit = _OPEN_IN_A_TURN if state == "live" else _CLOSED_IN_A_TURN
    latest = f"shelf {AMONG} AND kind = 'promise' ORDER BY card DESC LIMIT {limit}"
    return cards.select(latest, listed(shelves))[::-1]


def _as_promise(memory: StoredMemory) -> Promise:
    return Promise.model_validate({**dict(memory), **dict(memory.promise or Terms())})
