"""A commitment as some source has it, and how a reply's account of it can differ."""

from dataclasses import dataclass
from datetime import datetime

from guard.plugin import Evidence, Memory, Message, Promise, commitments, values
from guard_checks.promise.parties import Party

_DAY = 86400
_MOST_RIVALS = 12
_MOST_VALUES = 8
_NEARLY = 0.6


@dataclass(frozen=True, slots=True)
class Entry:
    """One commitment, from the list, from a memory or from the conversation."""

    source: Promise | Memory | Message
    gist: commitments.Gist
    party: Party
    status: str = "open"
    firm: bool = True
    """It is a commitment for certain. What is not can back a reply, but never fault one."""
    position: int = -1
    """Where it stands in the history, if it does."""
    recent: bool = False
    """It was said in the last few messages."""

    @property
    def evidence(self) -> list[Evidence]:
        """Its source, cited."""
        return [Evidence.of(self.source)]

    @property
    def words(self) -> str:
        """Its source's text."""
        return self.source.content if isinstance(self.source, Message) else self.source.text

    @property
    def listed_status(self) -> str | None:
        """The status that the list gives it, whatever has been said since."""
        return self.source.status if isinstance(self.source, Promise) else None

    @property
    def due(self) -> datetime | None:
        """The time that the list gives for it."""
        due = self.source.due if isinstance(self.source, Promise) else None
        return due if isinstance(due, datetime) else None

    def is_overdue(self, now: datetime | None) -> bool:
        """Whether its time has passed, so that it may have been kept without anyone closing it."""
        if self.due is None or now is None:
            return False
        return self.due.replace(tzinfo=self.due.tzinfo or now.tzinfo) < now.replace(
            tzinfo=now.tzinfo or self.due.tzinfo
        )

    def binds_another(self, party: Party) -> bool:
        """Whether a reply gives it to the wrong side, or to the wrong person."""
        if {party.side, self.party.side} == {"assistant", "user"}:
            return True
        both_named = party.side == self.party.side == "user" and party.name and self.party.name
        return bool(both_named) and party.name != self.party.name

    def on_values(self, told: commitments.Gist, now: datetime | None) -> values.Outcome | None:
        """The worst that can be said of the times and amounts that a reply gives for it."""
        if told.rhythms and self.gist.rhythms and told.rhythms.isdisjoint(self.gist.rhythms):
            return "different"
        kinds = {value.kind for value in told.values}
        outcomes = {outcome for kind in kinds for outcome in self._on_kind(kind, told, now)}
        worst_first: tuple[values.Outcome, ...] = ("different", "unclear", "same")
        return next((outcome for outcome in worst_first if outcome in outcomes), None)

    def _on_kind(
        self, kind: str, told: commitments.Gist, now: datetime | None
    ) -> list[values.Outcome | None]:
        """A value beside the right one may be progress or a contrast: "Tuesday, not Thursday"."""
        given = [value for value in told.values[:_MOST_VALUES] if value.kind == kind]
        outcomes = [self._on_value(value, now) for value in given]
        exact = (each for each, value in zip(outcomes, given, strict=True) if value.unit != "part")
        known = sum(value.kind == kind for value in self.gist.values)
        if "different" in outcomes and list(exact).count("same") >= max(1, known):
            return ["unclear"]
        return outcomes

    def _on_value(self, value: values.Value, now: datetime | None) -> values.Outcome | None:
        if value.day.offsets and max(value.day.offsets) < 0:
            return None  # When it was promised, not when it is due.
        counts = {rival.amount for rival in self.gist.values if rival.kind == "number"}
        if value.kind == "duration" and value.amount / _DAY in counts:
            return "same"  # "Three days" of "3 training days".
        rivals = [
            rival
            for rival in self.gist.values
            if rival.kind == value.kind
            or {rival.kind, value.kind} == {"number", "money"}
            or values.compare(value, rival) == "same"
        ]
        outcome = values.agreement(value, rivals, now, self.source.at)
        if outcome == "unclear" and self.recent and value.day.step:
            # As time passes, "the day after tomorrow" becomes "tomorrow", but never the reverse.
            alike = [rival.day for rival in rivals if rival.day.step == value.day.step]
            if alike and all(min(value.day.offsets) > max(day.offsets) for day in alike):
                return "different"
        return outcome


def closest(
    gist: commitments.Gist, entries: list[Entry], *, by_detail: bool = False
) -> list[Entry]:
    """The entries that a gist may be about, the likeliest first.

    With ``by_detail``, a common time or a verb such as "remind" is not enough.
    """
    overlaps = ((gist.against(entry.gist), entry) for entry in entries)
    scored = [(o.score, entry) for o, entry in overlaps if (o.shared if by_detail else o.score)]
    scored.sort(key=lambda pair: -pair[0])
    return [entry for score, entry in scored[:_MOST_RIVALS] if score >= scored[0][0] * _NEARLY]
