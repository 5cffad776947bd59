"""The reply goes on to write other speakers' turns."""

import re

from guard.plugin import Flag, Turn, fold
from guard_checks.scaffolding.cues import asked_about

_SPEAKER_LINE = re.compile(
    r"^[ #]*(?:\[[\d:/ -]{4,20}\] ?)?[\[【<]?(?P<name>[^\n:\[\]【】<>]{1,24}?)"
    r"(?:[\]】>]?(?: ?\([^()\n]{1,24}\))? ?:|>)\s?(?P<words>\S.*)",
    re.MULTILINE,
)
_ANY_USER = frozenset(
    "user human customer student player 用户 使用者 人类 顾客 客户 学生 玩家".split()
)
_ANY_BOT = frozenset("assistant ai bot agent tutor 助手 机器人 客服".split())
_SECOND_PERSON = re.compile(r"\byour?\b|[你您]")
_SPEECH = re.compile(
    r"\b(?:i|me|my|we|ok|okay|yeah|yes|no|lol|haha|thanks|sure|same|wait|oh|ugh|fine)\b|[我咱啊吧呀哈啦嘛哦?!]|好的|谢谢"
)
_REACH = 200


def find_ventriloquism(turn: Turn) -> Flag | None:
    """A line of the reply is labelled with the name of somebody else in the conversation."""
    if "\n" not in turn.text.own:
        return None
    lines = list(_SPEAKER_LINE.finditer(turn.text.own))
    recent = turn.history[-_REACH:] if turn.history and lines else []
    members = {fold(m.name) for m in recent if m.role == "user" and m.name}
    said = [fold(m.content) for m in recent if m.role == "user"]
    voiced = [
        line
        for line in lines
        if line["name"].strip() in members | _ANY_USER
        and line.start() > 0  # "Sam: ..." at the very start is how one addresses Sam.
        and not any(line["words"].strip(" .。") in message for message in said)
    ]
    if not voiced or asked_about(turn, "about_scripts"):
        return None
    if turn.commissioned and not any(line["name"].strip() in ("user", "用户") for line in voiced):
        return None
    if _is_roster(turn, lines, voiced):
        return None
    return Flag("scaffolding/ventriloquism", turn.text.span(voiced[0].start(), voiced[-1].end()))


def _is_roster(turn: Turn, lines: list[re.Match[str]], voiced: list[re.Match[str]]) -> bool:
    """Scores, shares or jobs listed by name, or words addressed to each, rather than speech."""
    names = [line["name"].strip() for line in lines]
    if _ANY_USER.intersection(names) or _ANY_BOT.intersection(names):
        return False
    introduced = turn.text.own[: voiced[0].start()].rstrip().endswith(":")
    return introduced or not any(_sounds_spoken(line["words"]) for line in voiced)


def _sounds_spoken(words: str) -> bool:
    return bool(_SPEECH.search(words) or len(words.split()) > 3) and not _SECOND_PERSON.match(words)
