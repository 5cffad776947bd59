from datetime import UTC, datetime
from pathlib import Path

import pytest

from guard import Guard, Store
from tests.audit.logs import ADVICE, blocks, talk, write


@pytest.fixture
def moved(tmp_path):
    """Hangzhou from February, Shanghai from April. Gives the first memory's ID."""
    with Store(tmp_path / "store", clock=lambda: datetime(2026, 2, 1, tzinfo=UTC)) as store:
        first = store.add("她住在杭州", user="qq:1", name="小满")
    with Store(tmp_path / "store", clock=lambda: datetime(2026, 4, 1, tzinfo=UTC)) as store:
        store.supersede(first.id, "她住在上海")
    return first.id


def claim(month, user="qq:1", **more):
    said = talk("今天好冷", "你上次说住在杭州", at=f"2026-{month:02}-10", **more)
    return {"id": month, "user": user, "messages": said}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("user", ["qq:1", "1", "小满", None])
def test_claims_meet_the_store_as_it_stood_at_the_time(audit, moved, user):
    before = contents("store")
    report = audit(write("log", *(claim(month, user) for month in (5, 3, 1))), "--memory", "store")
    assert blocks(report, "conversation", "check") == [("5", "provenance"), ("1", "provenance")]
    assert contents("store") == before


def test_somebody_else_has_not_her_memories(audit, moved):
    assert audit(write("log", claim(3, "qq:2")), "--memory", "store")["blocked"] == 1


def test_recalled_ids_are_looked_up(audit, moved):
    write("log", claim(3, recalled_ids=[moved]))
    assert audit("log", "--strict")["unchecked"] == 1
    assert audit("log", "--memory", "store")["findings"] == []


def test_the_guards_own_folder(audit):
    with Guard("bot", {"mode": "shadow"}) as bot:
        bot.store.add("她住在杭州", user="u1")
        chat = bot.private_chat("u1")
        chat.receive("Any tips for pizza?").sent(ADVICE)
        chat.receive("我住哪来着").sent("你上次说住在杭州")
        chat.receive("今天好冷").sent("你上次说你养了一只橘猫")
    before = contents("bot")
    report = audit("bot")
    assert (report["files"], report["replies"]) == ({"bot": "guard"}, 3)
    assert blocks(report, "conversation", "user", "turn") == [("user:u1", "u1", 6)]
    assert contents("bot") == before
