"""Reads a message for calls, for @s and for its topics."""

import re
from collections.abc import Sequence
from pathlib import Path

from guard.text import HAN, Lexicon, Text, analyse, fold

_WORDS = Lexicon(Path(__file__).with_name("words"))
_PLACEHOLDER = re.compile(
    r"\[CQ:(?!at,)[^\]]{1,2000}\]"
    r"|[\[<](?:图片|圖片|表情包?|动画表情|動畫表情|贴纸|貼圖|语音|語音|视频|視頻|文件"
    r"|image|photo|picture|sticker|gif|video|voice|file|media omitted)(?:[:：][^\]>]{0,200})?[\]>]",
    re.IGNORECASE,
)
_AT = re.compile(r"(?<![a-z0-9._])@([^\s@,:;!?。]+)|\[cq:at,qq=(\w+)")
_EVERYONE = ("all", "everyone", "here", "全体成员", "所有人")
_HAN = re.compile(f"[{HAN}]")
_LATIN = re.compile("[a-z0-9_]{2}")
_TOPIC_TAGS = ("n", "vn", "eng", "j")


def spoken(content: str) -> Text:
    """A message without the placeholders that stand for its pictures and stickers."""
    return analyse(_PLACEHOLDER.sub(" ", content).strip())


def name_called(text: Text, names: Sequence[str]) -> str | None:
    """The first name that stands in the speaker's own words, and not inside a longer word."""
    for name in names:
        for found in re.finditer(re.escape(fold(name)), text.own):
            if not _inside_word(text, *found.span()):
                return name
    return None


def addressees(text: Text, mentions: Sequence[str]) -> list[str]:
    """Whom a message @s. An @ to everyone singles nobody out."""
    written = [found[1] or found[2] for found in _AT.finditer(text.own)]
    return [name for name in (*mentions, *written) if name not in _EVERYONE]


def topics(text: Text) -> dict[str, str]:
    """The words that say what a text is about, by their stems."""
    common = _WORDS.classes("zh")["common"] | _WORDS.classes("en")["common"]
    return {
        word.stem: word.text
        for word in text.words
        if word.tag.startswith(_TOPIC_TAGS)
        and len(word.text) > (2 if word.tag == "eng" else 1)
        and "'" not in word.text
        and common.isdisjoint((word.text, word.stem))
    }


def _inside_word(text: Text, start: int, end: int) -> bool:
    if any(_LATIN.match(text.own, edge - 1) for edge in (start, end) if edge):
        return True
    # Only a word that holds the whole name counts: jieba may glue half of one to its neighbour.
    return bool(_HAN.match(text.own, start)) and any(
        word.end >= end and len(word.text) > end - start
        for word in text.words_in(max(0, start - 8), start + 1)
    )
