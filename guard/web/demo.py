"""Fills a folder with the sample in ``demo.toml``, by running it through a real guard."""

import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from guard.chat import Draft, Guard
from guard.compaction import estimate_tokens

_SETTINGS = "[tokens.prices]\nsample-model = { input = 1.0, cached = 0.2, output = 2.0 }\n"


def fill_demo(folder: Path) -> None:
    """Live through the sample, day by day."""
    sample = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    (folder / "guard.toml").write_text(_SETTINGS, encoding="utf-8")
    now = today = datetime.now(UTC)
    with Guard(folder, clock=lambda: now) as bot:
        for days_ago in range(max(row[0] for row in sample["memories"]), -1, -1):
            now = today - timedelta(days_ago)
            _live_one_day(bot, sample, days_ago)
        for days, user, by, text in sample["promises"]:
            name, due = sample["names"][user], today + timedelta(days)
            bot.store.promises.add(text, by=by, user=user, name=name, due=due)
        for user, subject, relation, target, evidence in sample["relations"]:
            name = sample["names"][user]
            bot.store.relations.add(
                subject, relation, target, evidence=evidence, user=user, name=name
            )


def _live_one_day(bot: Guard, sample: dict[str, Any], days_ago: int) -> None:
    names = sample["names"]
    for user in names:
        bot.store.mark_active(user=user)
    for day, user, kind, weight, text, *groups in sample["memories"]:
        if day == days_ago:
            group = next(iter(groups), None)
            bot.store.add(text, kind=kind, weight=weight, user=user, name=names[user], group=group)
    for day, user, said, *drafts in sample["chats"]:
        if day == days_ago:
            _answer(bot, user, names[user], said, drafts)


def _answer(bot: Guard, user: str, name: str, said: str, drafts: list[str]) -> None:
    exchange = bot.private_chat(user).receive(said, name=name)
    prompt = estimate_tokens(exchange.prompt)
    scripted = (
        Draft(
            text,
            {"input": prompt, "cached": prompt // 2, "output": estimate_tokens(text)},
            "sample-model",
        )
        for text in drafts
    )
    exchange.reply(lambda attempt: next(scripted, None))
