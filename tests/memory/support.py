from datetime import UTC, datetime, timedelta
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"


class Clock:
    """A clock that moves only when told to. It starts on a Monday."""

    def __init__(self):
        self.now = datetime(2026, 3, 2, 12, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)
        return self.now


def chat_daily(store, clock, days, **who):
    for _ in range(days):
        clock.advance(days=1)
        store.mark_active(**who)


def texts(memories):
    return [memory.text for memory in memories]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def files_holding(folder, text):
    return [path.name for path, data in contents(folder).items() if text.encode() in data]


def delete_cards(folder):
    for path in folder.glob("cards.sqlite*"):
        path.unlink()
