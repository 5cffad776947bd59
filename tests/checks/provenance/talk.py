"""Short ways to write a turn, and to read what provenance made of it."""

import guard_checks.provenance
from guard import Turn, Verifier

VERIFIER = Verifier(plugins=[guard_checks.provenance], discover=False)


def verdict(reply, *memories, said=(), **known):
    history = [{"role": "user", "content": m} if isinstance(m, str) else m for m in said]
    result = VERIFIER.verify_turn(
        Turn(**{"reply": reply, "memories": memories, "history": history, **known})
    )
    assert not result.errors
    return result


def blocks(reply, *memories, **known):
    return {f.rule for f in verdict(reply, *memories, **known).findings if f.level == "block"}


def member(name, content):
    return {"role": "user", "user": name.lower(), "name": name, "content": content}


def about(name, text, **fields):
    return {"text": text, "user": name.lower(), "name": name, **fields}
