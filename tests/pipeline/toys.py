"""Small plugins, so that the pipeline is tested apart from the bundled checks."""

from types import SimpleNamespace

from guard.plugin import Flag, Rule, hookimpl


def rule(rule_id="toy/word", **fields):
    defaults = {
        "summary": "A toy.",
        "dimension": "fact",
        "en": ("Not {quote} but {evidence}.", "Not {quote}.", "Not that."),
        "zh": ("不是{quote}，是{evidence}。", "不要说{quote}。", "不要那样说。"),
        "bad": {},
        "good": {},
    }
    return Rule(id=rule_id, **defaults | fields)


def plugin(name="toy", **hooks):
    return SimpleNamespace(name=name, **{hook: hookimpl(f) for hook, f in hooks.items()})


def flagging(word, declared=None, **flag):
    """A plugin that flags the first occurrence of a word."""
    declared = declared or rule()

    def check(turn):
        if (start := turn.reply.find(word)) >= 0:
            yield Flag(declared.id, (start, start + len(word)), **flag)

    return plugin(declared.id, guard_rules=lambda: [declared], guard_check=check)
