"""A check with known verdicts and a scripted model, for tests of the loop itself."""

from guard import Evidence
from guard.activity import ChatKey
from guard.plugin import Flag, Rule, hookimpl

CONSTRAINT = "Leave that word out."
USAGE = {"prompt_tokens": 100, "completion_tokens": 10}


class Picky:
    """Blocks the word BAD, notes the word ODD, and keeps every turn that it sees."""

    def __init__(self):
        self.turns = []

    @hookimpl
    def guard_rules(self):
        common = {"summary": "A word.", "dimension": "fact", "bad": "BAD", "good": "ok"}
        return [Rule(id="picky/word", en=CONSTRAINT, zh="别用那个词。", **common)]

    @hookimpl
    def guard_check(self, turn):
        self.turns.append(turn)
        cited = [Evidence.of(m) for m in turn.memories or () if m.text in turn.reply]
        for word in ("BAD", "ODD"):
            if word in turn.reply:
                yield Flag("picky/word", (0, len(turn.reply)), cited, sure=word == "BAD")

    @property
    def history(self):
        return said(self.turns[-1].history)


class Script:
    """A callback that gives its drafts in order, and keeps the attempts."""

    def __init__(self, *drafts):
        self.drafts, self.attempts = list(drafts), []

    def __call__(self, attempt):
        self.attempts.append(attempt)
        return self.drafts.pop(0)


def said(messages):
    return [(message.role, message.content) for message in messages]


def stored(bot, chat):
    return said(row.message for row in bot.activity.messages.read(ChatKey.parse(chat.key)))


def talk(chat, text, reply, **envelope):
    return chat.receive(text, **envelope).reply(lambda attempt: reply)
