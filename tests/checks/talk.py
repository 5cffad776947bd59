"""Shorthand for tests of checks."""

from guard import verify_reply


def alternating(*lines):
    """A history that ends with the user's turn."""
    roles = ["assistant", "user"]
    first = len(lines) % 2
    return [{"role": roles[(first + n) % 2], "content": line} for n, line in enumerate(lines)]


def blocked_by(check, reply, *lines, **arguments):
    """The rules of one check that block a reply to those lines."""
    verdict = verify_reply(reply, **{"history": alternating(*lines), **arguments})
    assert verdict.errors == ()
    return [f.rule for f in verdict.findings if f.check == check and f.level == "block"]
