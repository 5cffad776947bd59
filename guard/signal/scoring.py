"""The four tiers, the veto and the cooldown."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from guard.errors import validated
from guard.history import History
from guard.records import Id, Message, Record
from guard.settings.chat import SignalSettings
from guard.signal.reading import addressees, name_called, spoken, topics
from guard.text import Text, fold, shorten
from guard.text.distress import in_distress
from guard.turn import Signal, Tier

_SCORES: dict[Tier, float] = {
    "called": 1.0,
    "about_me": 0.5,
    "continuing": 0.2,
    "chatter": 0.01,
    "other_addressee": 0.0,
}
_REACH = 200  # Messages. What lies further back says nothing about this one.
_TOPICAL_REPLIES, _TOPICAL_MESSAGES, _TOPICAL_SECONDS = 3, 30, 600
_TOPICAL_SHARE = 3  # One in this many of the message's topic words must be the bot's.
_CONTINUING_SECONDS, _CONTINUING_LENGTH = 45, 24


class _Situation(Record):
    message: Message
    names: tuple[Id, ...]
    to_me: bool
    history: History
    now: datetime | None
    settings: SignalSettings


class _Reply(NamedTuple):
    message: Message
    messages_ago: int
    seconds_ago: float | None


def score_signal(
    message: str | Message | Mapping[str, Any],
    *,
    names: Sequence[str] = (),
    to_me: bool = False,
    history: Sequence[Message | Mapping[str, Any]] = (),
    now: datetime | None = None,
    settings: SignalSettings | Mapping[str, Any] | None = None,
) -> Signal:
    """Score a group message. It reads no clock: without times, nothing is continuing.

    Args:
        message: Its text, or a message with ``mentions``, ``reply_to`` and ``at``.
        names: What the bot is called and, for ``mentions``, its ID.
        to_me: The platform says that the message is for the bot.
        history: The group's messages, oldest first; the bot's have the role ``assistant``.
        now: The present; by default, the time of the message.
        settings: The ``[signal]`` table.
    """
    given = {
        "message": {"role": "user", "content": message} if isinstance(message, str) else message,
        "history": history[-_REACH:] if isinstance(history, list | History) else history,
        "settings": {} if settings is None else settings,
    }
    situation = validated(_Situation, {**given, "names": names, "to_me": to_me, "now": now})
    text, replies = spoken(situation.message.content), _own_replies(situation)
    tier, reason = _addressed(situation, text) or _unaddressed(text, replies)
    score, reasons = _SCORES[tier], [reason]
    speak = score > 0 and score >= situation.settings.speak_from
    if speak and _cooling_down(situation.settings, replies) and not in_distress(text):
        speak = False
        reasons.append(f"cooling down for {situation.settings.cooldown:g} s after speaking")
    return Signal(tier=tier, score=score, speak=speak, reasons=tuple(reasons))


def _addressed(situation: _Situation, text: Text) -> tuple[Tier, str] | None:
    message = situation.message
    names = [name for name in situation.names if fold(name).strip()]
    earlier = reversed(situation.history) if message.reply_to else ()
    answered = next((other for other in earlier if other.id == message.reply_to), None)
    if situation.to_me or not set(names).isdisjoint(message.mentions):
        return "called", "addressed to the bot"
    if answered and answered.role == "assistant":
        return "called", "replies to the bot"
    if name := name_called(text, names):
        return "called", f"says the name {name}"
    if addressees(text, message.mentions):
        return "other_addressee", "@ someone else"
    if answered and answered.user != message.user:
        return "other_addressee", "replies to someone else"
    return None


def _unaddressed(text: Text, replies: list[_Reply]) -> tuple[Tier, str]:
    if not text.raw:
        return "chatter", "has no words"
    recent = {
        stem
        for reply in replies[:_TOPICAL_REPLIES]
        if reply.messages_ago <= _TOPICAL_MESSAGES and (reply.seconds_ago or 0) <= _TOPICAL_SECONDS
        for stem in spoken(reply.message.content).read(topics)
    }
    raised = topics(text) if recent else {}
    shared = [word for stem, word in raised.items() if stem in recent]
    # A long message shares a word with anything by chance.
    if shared and len(shared) * _TOPICAL_SHARE >= len(raised):
        return "about_me", f"takes up the bot's topic: {shorten(', '.join(shared), 60)}"
    waited = replies[0].seconds_ago if replies else None
    if waited is not None and waited <= _CONTINUING_SECONDS and len(text.raw) <= _CONTINUING_LENGTH:
        return "continuing", f"short, and {waited:.0f} s after the bot spoke"
    return "chatter", "nothing points to the bot"


def _own_replies(situation: _Situation) -> list[_Reply]:
    """Newest first."""
    now = situation.now or situation.message.at
    return [
        _Reply(message, ago, _seconds(message.at, now))
        for ago, message in enumerate(reversed(situation.history))
        if message.role == "assistant" and (message.content or message.media)
    ]


def _seconds(then: datetime | None, now: datetime | None) -> float | None:
    return max(0.0, now.timestamp() - then.timestamp()) if then and now else None


def _cooling_down(settings: SignalSettings, replies: list[_Reply]) -> bool:
    ages = [reply.seconds_ago for reply in replies if reply.seconds_ago is not None]
    return sum(age < settings.cooldown for age in ages) >= settings.burst
