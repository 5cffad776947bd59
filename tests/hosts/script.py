"""The lines that every host is tried with."""

ASKED = "Where do I live?"
WRONG = "You told me you live in York."
RIGHT = "You live in Leeds."


def on_record(bot):
    """The stored messages of every chat, as (role, text)."""
    messages = bot.activity.messages
    return [
        (stored.message.role, stored.message.content)
        for chat in messages.chats()
        for stored in messages.read(chat)
    ]
