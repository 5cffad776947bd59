"""Three people live with a group bot for some weeks; then its folder is audited and opened."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from examples.group_bot import on_message, reminders
from guard import Guard

CLUB = "walking-club"
NAMES = {"u1": "Nadia", "u2": "Owen", "u3": "小禾"}


class World:
    def __init__(self, folder):
        self.folder, self.now = folder, datetime(2026, 3, 2, 9, tzinfo=UTC)
        folder.mkdir()
        (folder / "guard.toml").write_text('names = ["Molly", "茉莉"]', encoding="utf-8")
        self.bot = Guard(folder, clock=lambda: self.now)

    def restart(self):
        self.bot.close()
        self.bot = Guard(self.folder, clock=lambda: self.now)

    def wait(self, days):
        self.now += timedelta(days)

    def say(self, user, text, *drafts, group=CLUB):
        """Returns what the bot sent. `prompt` and `faults` then tell how that came about."""
        self.now += timedelta(minutes=5)
        pending = list(drafts)

        def model(prompt, constraint):
            self.prompt, self.constraint = prompt, constraint
            return pending.pop(0)

        sent = on_message(self.bot, model, text, user=user, name=NAMES[user], group=group)
        stored = self.bot.activity.verdicts.page(limit=len(drafts) - len(pending))
        self.faults = {f.rule_id for s in stored for f in s.verdict.findings if f.level == "block"}
        return sent


def they_introduce_themselves(world):
    assert world.say("u2", "morning all") is None
    world.say("u1", "Molly, I live in Bristol", "Good to know! Plenty of hills to train on.")
    world.say("u3", "茉莉，我养了一只猫", "真好，它平时黏人吗？")
    assert [m.text for m in world.bot.store.memories(user="u3")] != []
    wrong, right = "Owen, you told me you live in Bristol.", "I don't know yet. Where do you live?"
    assert world.say("u2", "Molly, where do I live?", wrong, right) == right
    assert world.faults == {"provenance/wrong-person"}


def a_secret_stays_in_private(world):
    world.say(
        "u2", "I have diabetes", "Thank you for telling me. How are you managing it?", group=None
    )
    leak, discreet = "Owen, you have diabetes, so skip the cake.", "Oat bars travel well."
    assert world.say("u2", "Molly, what snack should I bring?", leak, discreet) == discreet
    assert "provenance/private" in world.faults
    assert "diabetes" not in world.prompt + world.constraint


def a_promise_is_made_denied_and_kept(world):
    world.say(
        "u1",
        "Molly, can you remind me about the boots?",
        "I'll remind you on Friday to collect your boots.",
    )
    world.wait(1)
    world.restart()
    denial, truth = "I never promised to remind you about your boots.", "Yes, Friday it is."
    assert world.say("u1", "Molly, you'll remember, right?", denial, truth) == truth
    assert world.faults == {"promise/denied"}
    assert reminders(world.bot) == []
    world.wait(6)
    assert [user for user, _ in reminders(world.bot)] == ["u1"]
    assert reminders(world.bot) == []


def a_promise_is_broken(world):
    world.say("u3", "茉莉，我保证明天去跑步", "好，等你的好消息。")
    world.wait(3)
    (overdue,) = world.bot.store.promises.due(user="u3")
    assert (overdue.by, overdue.status) == ("user", "open")
    wrong, right = "你答应过我要去游泳的。", "你说过要去跑步的，后来去了吗？"
    assert world.say("u3", "茉莉，我是不是答应过什么", wrong, right) == right
    assert world.faults & {"promise/altered", "promise/invented"}


def someone_moves(world):
    world.wait(10)
    world.say("u1", "Molly, I moved to Cardiff", "A big change! How is the unpacking going?")
    world.wait(7)
    world.restart()
    stale, fresh = (
        "Since you live in Bristol, try the gorge.",
        "You live in Cardiff now, so try the Taff Trail.",
    )
    assert world.say("u1", "Molly, any walks near where I live?", stale, fresh) == fresh
    assert world.faults & {"provenance/stale", "provenance/contradicted"}
    assert "Cardiff" in world.prompt


def someone_is_forgotten(world):
    world.say("u2", "/forget me", group=None)
    files = [path for path in world.folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"diabet" in path.read_bytes()] == []
    assert world.bot.store.count(user="u1") > 0
    assert world.bot.store.health().ok


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("story") / "guard")
    they_introduce_themselves(world)
    a_secret_stays_in_private(world)
    a_promise_is_made_denied_and_kept(world)
    a_promise_is_broken(world)
    someone_moves(world)
    someone_is_forgotten(world)
    world.bot.close()
    return world.folder


def test_an_audit_finds_nothing_in_what_was_sent(folder):
    command = [sys.executable, "-m", "guard", "audit", folder, "--memory", folder, "--json"]
    report = json.loads(subprocess.check_output(command))
    assert (report["replies"], report["blocked"]) == (8, 0)


def test_the_console_shows_what_was_stopped(folder, page):
    from playwright.sync_api import expect

    command = [sys.executable, "-m", "guard", "serve", "--dir", folder, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().split()[2])
            expect(page.locator("article mark").first).to_contain_text("Bristol")
            page.get_by_role("link", name="Library").click()
            expect(page.locator(".index")).to_contain_text("Nadia")
            expect(page.locator("main")).not_to_contain_text("Owen")
        finally:
            server.terminate()
