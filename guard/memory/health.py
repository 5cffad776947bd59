"""Compares the cards with what the journal says they should be."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest

from pydantic import computed_field

from guard.memory.cards import Cards, scratch_cards
from guard.memory.journal import unseal
from guard.memory.source import Source, replay, transaction
from guard.records import Record

_REMEDY = "; rebuild the cards"
_COMPARED = {
    "memories": """SELECT id, user, grp, name, shared, state, kind, family, weight,
        last_active_day, at, folded, record FROM weighed ORDER BY card""",
    "active days": "SELECT * FROM clocks ORDER BY owner",
}
_INDEX_IS_WHOLE = """SELECT
    (SELECT count(*) FROM postings)
        = (SELECT total(length(terms) - length(replace(terms, ' ', '')) + 1) FROM cards)
    AND (SELECT total(size) FROM shelves) = (SELECT count(*) FROM cards)"""


class Health(Record):
    """The result of a health check."""

    memories: int
    damaged_lines: tuple[int, ...]
    """Lines of the journal that cannot be read, counted from 1. The rest are in use."""
    problems: tuple[str, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        """Whether there are no problems."""
        return not self.problems


def check_health(source: Source) -> Health:
    """Replay the journal aside, and compare. Writers wait only for the comparison."""
    expected = scratch_cards(index=lambda memory: Counter())

    def catch_up() -> None:
        with transaction(expected):
            replay(source.journal, expected, source.until)

    def compare(cards: Cards) -> tuple[int, list[str]]:
        catch_up()
        return cards.value("SELECT count(*) FROM cards"), list(_differences(cards, expected))

    with closing(expected.db):
        source.read(lambda cards: None)  # Mends a torn last line, which is no damage.
        catch_up()
        memories, problems = source.exclusively(compare)
    lines = enumerate(source.journal.lines(), start=2)
    damaged = tuple(number for number, line in lines if unseal(line) is None)
    problems[:0] = (f"line {number} of the journal is damaged" for number in damaged)
    return Health(memories=memories, damaged_lines=damaged, problems=tuple(problems))


def _differences(cards: Cards, expected: Cards) -> Iterator[str]:
    if (verdict := cards.value("PRAGMA integrity_check(1)")) != "ok":
        yield f"SQLite finds the cards damaged ({verdict}){_REMEDY}"
    for what, sql in _COMPARED.items():
        pairs = zip_longest(cards.db.execute(sql), expected.db.execute(sql))
        if any(ours != theirs for ours, theirs in pairs):
            yield f"the cards and the journal hold different {what}{_REMEDY}"
    if not cards.value(_INDEX_IS_WHOLE):
        yield f"the search index does not match the cards{_REMEDY}"
