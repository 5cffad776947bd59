"""A small bot for a group and for its members in private. `tests/test_story.py` lives with it."""

from collections.abc import Callable

from guard import Guard

Model = Callable[[str, str], str]
"""From the prompt and the constraint to a draft."""


def on_message(
    bot: Guard, model: Model, text: str, *, user: str, name: str, group: str | None = None
) -> str | None:
    """What to send in answer to a message, if anything."""
    if text.strip() == "/forget me":
        bot.forget(user=user)
        return "Done. I have erased all that I knew of you."
    chat = bot.private_chat(user) if group is None else bot.group_chat(group)
    exchange = chat.receive(text, user=user, name=name)
    if not exchange.signal.speak:
        return None
    return exchange.reply(lambda attempt: model(exchange.prompt, attempt.constraint)).text


def reminders(bot: Guard) -> list[tuple[str | None, str]]:
    """The bot's own promises that have come due, with whom they are for. Each is then closed."""
    due = [promise for promise in bot.store.promises.due() if promise.by == "assistant"]
    for promise in due:
        bot.store.promises.close(promise.id or "")
    return [(promise.user, promise.text) for promise in due]
