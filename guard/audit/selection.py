"""Which replies a run checks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Self

from guard.audit.times import AmbiguousDate, DateOrder, read_time
from guard.errors import GuardError
from guard.records import Message

_CLOCK = re.compile(r"\d[:h]\d|^\d{9,}$")


@dataclass(frozen=True)
class Selection:
    """Replies that it leaves out still count as history."""

    since: datetime | None = None
    before: datetime | None = None
    ignored: tuple[re.Pattern[str], ...] = ()

    @classmethod
    def of(
        cls,
        *,
        since: str | None,
        until: str | None,
        ignore: Iterable[str],
        zone: tzinfo,
        dates: DateOrder | None,
    ) -> Self:
        """From the command line's words. A day given as ``until`` is included to its end."""
        start = _bound(since, "--since", zone, dates) if since else None
        end = _bound(until, "--until", zone, dates) if until else None
        if end and until:
            end += timedelta(seconds=1) if _CLOCK.search(until) else timedelta(days=1)
        if start and end and start >= end:
            raise GuardError("it is later than --until", field="--since")
        return cls(start, end, tuple(map(_pattern, ignore)))

    def leaves_out(self, reply: Message) -> str | None:
        """Why a reply is not to be checked, as the summary counts it."""
        if self.since or self.before:
            if reply.at is None:
                return "undated"
            if (self.since and reply.at < self.since) or (self.before and reply.at >= self.before):
                return "outside_period"
        if any(pattern.search(reply.content) for pattern in self.ignored):
            return "ignored"
        return None


def _bound(written: str, option: str, zone: tzinfo, dates: DateOrder | None) -> datetime:
    try:
        return read_time(written, zone, lambda: dates)
    except (GuardError, AmbiguousDate) as error:
        raise GuardError(f"{error}; write it like 2026-03-14", field=option) from None


def _pattern(given: str) -> re.Pattern[str]:
    """Plain words in any letter case, or a regular expression between slashes."""
    if not given.strip():
        raise GuardError("it is blank, which would skip every reply", field="--ignore")
    try:
        if len(given) > 2 and given[0] == given[-1] == "/":
            return re.compile(given[1:-1])
        return re.compile(re.escape(given), re.IGNORECASE)
    except re.error as error:
        raise GuardError(f"{given} is no regular expression: {error}", field="--ignore") from None
