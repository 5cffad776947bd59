"""The figures of a run. Every report draws on these, and ``--json`` prints them as they are."""

from typing import Any

from guard.audit.results import Results

_WORST, _PHRASES = 10, 20
_LEFT_OUT = ("ignored", "outside_period", "undated")


def summarise(results: Results) -> dict[str, Any]:
    """Counts are of replies, but for ``unchecked`` (claims) and ``broken`` (records)."""
    tally = results.tally
    totals = tally.totals
    return {
        "conversations": totals["conversations"],
        "replies": totals["replies"],
        "blocked": totals["blocked"],
        "rate": rate(totals["blocked"], totals["replies"]),
        "noted": totals["noted"],
        "unchecked": totals["unchecked"],
        "other_language": totals["other_language"],
        "left_out": {reason: totals[reason] for reason in _LEFT_OUT},
        "broken": len(results.broken) + len(results.refused),
        "checks": {
            check: {
                "blocked": tally.blocked_by_check[check],
                "noted": tally.noted_by_check[check],
                "rate": rate(tally.blocked_by_check[check], totals["replies"]),
            }
            for check in sorted({*results.checks, *tally.blocked_by_check})
        },
        "days": {
            day.isoformat(): {"replies": replies, "blocked": tally.blocked_by_day[day]}
            for day, replies in sorted(tally.replies_by_day.items())
        },
        "worst": [
            {
                "file": chat.file,
                "line": chat.line,
                "conversation": chat.id,
                "title": chat.title,
                "replies": tally.replies_by_chat[chat],
                "blocked": blocked,
            }
            for chat, blocked in tally.blocked_by_chat.most_common(_WORST)
        ],
        "phrases": [
            {"phrase": phrase, "replies": replies}
            for phrase, replies in tally.phrases.most_common(_PHRASES)
            if replies > 1
        ],
        "files": results.formats,
        "passed_over": results.passed_over,
        "failed": [{"file": each.file, "reason": each.reason} for each in results.failures],
        "plugin_errors": dict(tally.plugin_errors),
    }


def rate(count: int, of: int) -> float:
    """A share from 0 to 1."""
    return count / of if of else 0.0
