"""The weekly letter: fixed wordings around the week's own events. No model is involved."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from guard.errors import GuardError, unknown
from guard.memory.store import Store
from guard.memory.upkeep.week import Week, is_chinese, read_week, retold
from guard.text import shorten

_MOST_EVENTS = 5
_LONGEST_EVENT = 68  # Five of these, with names and the longest wordings, stay within 600.
_ACCOUNT_NUMBER = re.compile(r"@?(?<![\d.])\d{5,}(?![\d.]*[ ]?(?:[元块步米]|steps|km))")


@dataclass(frozen=True)
class _Wordings:
    to_person: str
    to_anyone: str
    to_group: str
    openings: tuple[str, ...]
    quiet: tuple[str, ...]
    closings: tuple[str, ...]


_WORDINGS = {
    "zh": _Wordings(
        to_person="{name}：",
        to_anyone="你好呀：",
        to_group="大家好：",
        openings=(
            "这一周，我记下了这些事：",
            "翻了翻这周的记录，有这么几件事：",
            "一周过去了，留下来的是这些：",
        ),
        quiet=("这一周很安静，我没有记下什么事。", "这周的记录是空的。平平淡淡也很好。"),
        closings=("下周有什么新鲜事，记得来说说。", "愿下一周顺顺当当。", "先写到这里，下周见。"),
    ),
    "en": _Wordings(
        to_person="Dear {name},",
        to_anyone="Hello,",
        to_group="Hello everyone,",
        openings=(
            "Here is what I noted this week:",
            "A few things from this week:",
            "The week, as I have it down:",
        ),
        quiet=(
            "It was a quiet week, and I noted nothing.",
            "My page for this week is blank. Quiet can be good.",
        ),
        closings=(
            "I would love to hear what next week brings.",
            "May the next one be kind.",
            "Until next week.",
        ),
    ),
}


def weekly_letter(
    store: Store,
    *,
    user: str | None = None,
    group: str | None = None,
    week: str | None = None,
    language: str | None = None,
) -> str:
    """At most 600 characters, never empty, and the same text for the same week's events.

    ``language`` is ``zh`` or ``en``; by default, that of the memories.
    """
    found = read_week(store, week, user, group)
    known = found.events[::-1] or store.memories(user=user, group=group, order="newest", limit=20)
    language = language or ("zh" if is_chinese(known) else "en")
    if language not in _WORDINGS:
        raise GuardError(unknown("language", language, _WORDINGS), field="language")
    return _write(found, _WORDINGS[language], next((m.name for m in known if m.name), None))


def _write(week: Week, wordings: _Wordings, name: str | None) -> str:
    seed = zlib.crc32(f"{week.name} {week.user} {week.group}".encode(errors="replace"))
    accounts = {week.user, week.group, *(event.user for event in week.events)}

    def pick(choices: tuple[str, ...]) -> str:
        return choices[seed % len(choices)]

    if week.group is not None:
        greeting = wordings.to_group
    elif name and _without_accounts(name, accounts) == name:
        greeting = wordings.to_person.format(name=shorten(name, 20))
    else:
        greeting = wordings.to_anyone
    # Numbers go before the text is cut short, or half of one could stay.
    events = [
        event.revised(
            text=_without_accounts(event.text, accounts),
            name=event.name and _without_accounts(event.name, accounts),
        )
        for event in week.weightiest(_MOST_EVENTS)
    ]
    lines = [f"- {retold(e, named=week.group is not None, limit=_LONGEST_EVENT)}" for e in events]
    body = "\n".join([pick(wordings.openings), *lines]) if lines else pick(wordings.quiet)
    return "\n\n".join([greeting, body, pick(wordings.closings)])


def _without_accounts(text: str, accounts: Iterable[str | None]) -> str:
    for account in sorted(filter(None, accounts), key=len, reverse=True):
        if len(account) > 3 and any(map(str.isdigit, account)):  # A plain word may be a name too.
            text = text.replace(account, "…")
    return _ACCOUNT_NUMBER.sub("…", text)
