import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from guard import GuardError, Message, Turn, Verifier, verify_reply
from guard.activity import FILE_NAME, Activity, ChatKey, database
from guard.evaluation.cases import LABEL_KEYS

CHAT = ChatKey(group="g")
NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
LONG = (
    "The harbour lights come on at seven, and the ferry leaves a little after that. "
    "Bring a coat, because the upper deck gets cold once it has left the bay."
)
WRITER = """
import itertools, sys
from datetime import UTC, datetime
from guard import Message
from guard.activity import Activity, ChatKey
activity, user = Activity(sys.argv[1]), sys.argv[2]
for n in itertools.count():
    message = Message(role="user", content=f"{user} {n}")
    activity.messages.add(ChatKey(group="g"), message, user=user, at=datetime.now(UTC))
    print(message.content, flush=True)
"""


@pytest.fixture
def activity(tmp_path):
    with Activity(tmp_path) as opened:
        yield opened


def say(activity, text, user="u1"):
    activity.messages.add(CHAT, Message(role="user", content=text), user=user, at=NOON)


def judge(activity, reply, at=NOON, chat=CHAT, **known):
    turn = Turn(reply=reply, **known)
    verdict = Verifier().verify_turn(turn)
    return activity.verdicts.add(chat, turn, verdict, at=at, exchange="e", attempt=1, shadow=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


ids = st.text(min_size=1)


@example(ChatKey())
@given(ids.map(ChatKey) | st.builds(ChatKey, st.none(), ids, st.none() | ids))
def test_any_chat_key_reads_back(key):
    assert ChatKey.parse(str(key)) == key


def test_messages_stream_in_order_across_pages(activity):
    for number in range(1001):
        say(activity, str(number))
    assert [int(row.message.content) for row in activity.messages.read(CHAT)] == list(range(1001))
    assert activity.messages.chats() == [CHAT]


def test_a_newer_format_is_refused_untouched(tmp_path):
    Activity(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as sql:
        sql.execute("PRAGMA user_version = 99")
    before = contents(tmp_path)
    with pytest.raises(GuardError, match="format 99, newer"):
        Activity(tmp_path)
    assert contents(tmp_path) == before


def test_a_migration_keeps_the_rows_and_is_all_or_nothing(tmp_path, monkeypatch):
    with Activity(tmp_path) as activity:
        say(activity, "kept")
    released, step = database.MIGRATIONS, "ALTER TABLE messages ADD COLUMN mood TEXT"
    monkeypatch.setattr(database, "MIGRATIONS", (*released, f"{step};\nNOT SQL"))
    with pytest.raises(GuardError, match="syntax error"):
        Activity(tmp_path)
    monkeypatch.setattr(database, "MIGRATIONS", (*released, step))
    with Activity(tmp_path) as activity:
        assert len(activity.db.rows("SELECT mood FROM messages")) == 1


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database " * 20)
    with pytest.raises(GuardError, match=rf"{FILE_NAME}: .* Move it away"):
        Activity(tmp_path)


def test_read_only_changes_nothing(tmp_path):
    folder = tmp_path / "a #1? 100%"
    with pytest.raises(GuardError, match="no chat has been recorded"):
        Activity(folder, readonly=True)
    with Activity(folder) as activity:
        say(activity, "hello")
        with Activity(folder, readonly=True) as beside:
            assert beside.messages.chats() == [CHAT]
    before = contents(folder)
    with Activity(folder, readonly=True) as activity:
        assert activity.messages.chats() == [CHAT]
        with pytest.raises(GuardError, match="readonly"):
            say(activity, "more")
    assert contents(folder) == before


def test_killed_writers_lose_nothing_that_returned_while_someone_is_forgotten(tmp_path):
    command = [sys.executable, "-c", WRITER, tmp_path]
    writers = [subprocess.Popen([*command, u], stdout=subprocess.PIPE, text=True) for u in "abcd"]
    try:
        returned = [writer.stdout.readline() for writer in writers]
        with Activity(tmp_path) as activity:
            say(activity, "quokka", user="gone")
            activity.forget("gone")
    finally:
        for writer in writers:
            writer.kill()
    for writer in writers:
        with writer:
            returned += [line for line in writer.stdout if line.endswith("\n")]
    assert not any(b"quokka" in data for data in contents(tmp_path).values())
    with Activity(tmp_path) as activity:
        kept = {row.message.content for row in activity.messages.read(CHAT)}
    assert {line.strip() for line in returned} <= kept


def test_verdicts_are_paged_and_filtered(activity):
    clean, blocked = judge(activity, "Hello."), judge(activity, "<think>hm</think>")
    other = judge(activity, "...", chat=ChatKey(user="u1"))
    activity.verdicts.mark(blocked)

    def page(**filters):
        return [verdict.id for verdict in activity.verdicts.page(**filters)]

    assert page(limit=2) + page(before=blocked) == [other, blocked, clean]
    assert page(level="block") == page(level="any") == [other, blocked]
    assert page(check="scaffolding") == page(false_alarm=True) == [blocked]
    assert page(chat="user:u1") == [other]
    with pytest.raises(GuardError, match="no verdict 99"):
        activity.verdicts.mark(99)


def test_rates_are_by_local_day(activity):
    judge(activity, "Hello.")
    judge(activity, "...")
    judge(activity, "Hello.", at=NOON + timedelta(hours=5))
    rates = activity.verdicts.rates(ZoneInfo("Asia/Shanghai"))
    assert [(r.day.day, r.replies, r.blocked, r.by_check) for r in rates] == [
        (2, 2, 1, {"brush_off": 1}),
        (3, 1, 0, {}),
    ]


def test_a_false_alarm_becomes_a_case_that_shows_it_again(activity):
    filler = [{"role": "user", "content": f"message {n}"} for n in range(40)]
    history = [{"role": "assistant", "content": LONG}, *filler]
    verdict_id = judge(activity, LONG, history=history, memories=["likes tea"], now=NOON)
    assert activity.verdicts.get(verdict_id).as_case()["expect"] == "block"
    case = json.loads(json.dumps(activity.verdicts.mark(verdict_id).as_case()))
    assert (case["check"], case["expect"], case["rule"]) == ("repetition", "pass", None)
    assert len(case["history"]) < len(history)
    assert not verify_reply(**{key: case[key] for key in case.keys() - LABEL_KEYS}).ok
