"""A folder as format 1 stored it, with every kind of record. Every later version opens it whole.

Never regenerate ``fixtures/format-1`` or ``format-1.json``: add a migration instead.
"""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from guard import Guard

FIXTURE = Path(__file__).parent / "fixtures" / "format-1"
NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)


def contents(bot):
    def plain(records):
        return [record.model_dump(mode="json") for record in records]

    messages = bot.activity.messages
    stored = {str(chat): list(messages.read(chat)) for chat in messages.chats()}
    return {
        "memories": plain(bot.store.memories(state=None)),
        "promises": plain(bot.store.promises.list()),
        "relations": plain(bot.store.relations.list()),
        "people": plain(bot.store.people()),
        "backups": bot.store.backups.list(),
        "working": bot.store.working(user="u1").items(),
        "messages": {chat: plain(s.message for s in rows) for chat, rows in stored.items()},
        "recalled": [plain(messages.recalled(s.id)) for rows in stored.values() for s in rows],
        "verdicts": plain(bot.activity.verdicts.page()),
        "tokens": plain(bot.ledger.rows()),
    }


def known_then(found, expected):
    """What was found, without any field that a later version has added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {
            key: known_then(found[key], value) for key, value in expected.items() if key in found
        }
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(known_then, found, expected))
    return found


@pytest.mark.parametrize("with_cards", [True, False])
def test_it_opens_whole(tmp_path, with_cards):
    folder = shutil.copytree(FIXTURE, tmp_path / "guard")
    if not with_cards:
        (folder / "cards.sqlite").unlink()
    expected = json.loads(FIXTURE.with_suffix(".json").read_text(encoding="utf-8"))
    with Guard(folder, clock=lambda: NOW) as bot:
        assert known_then(contents(bot), expected) == expected
        assert bot.store.health().ok
        prompt = bot.private_chat("u1").receive("我住哪来着").prompt
        assert "她搬到上海了" in prompt
        assert "她在找房子" in prompt  # The running summary.
        bot.store.backups.restore(expected["backups"][0])
        assert bot.store.health().ok
