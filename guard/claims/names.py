"""Tells names from other words: by capitals in English, and by their company in Chinese."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from guard.claims.concepts import vocabulary
from guard.text import HAN, Text, Word

if TYPE_CHECKING:
    from guard.claims.terms import Term

IDLE_TAGS = frozenset("cdeopruyqfhk")
"""How jieba's tags begin for the words that only hold a sentence together."""

_PROPER = frozenset("place language brand sign event status field kin hobby".split())
# Chinese has no capitals. A name follows 叫, or opens with a surname or as nicknames do.
_SURNAMES = (
    "王李张刘陈杨赵吴徐孙胡朱何郭林罗郑梁谢宋唐韩冯邓曹彭肖袁潘蒋蔡杜苏魏吕丁沈姚卢姜"
    "崔谭陆范汪廖贾韦邹孟邱秦尹薛闫雷侯陶贺顾郝龚邵"
)
TITLES = tuple("老师 医生 师傅 经理 教练 阿姨 总 姐 哥 叔".split())
TITLED = re.compile(f"《([{HAN}]{{1,20}})》")
CALLED = re.compile(
    rf"(?:叫[做作]?|(?<=名字)是|[叫喊][我你他她它])(?![上了你我他她它个外车人起醒什啥的得着做作一去来])"
    rf"([{HAN}]{{1,4}}?)(?=[的吧就呀啊嘛吗对来了]|[^{HAN}]|$)"
)


def is_name(text: Text, word: Word, start: int, kind: str, before: "Term | None") -> bool:
    """By its capital, or by what it follows: "named spook", 柯基年糕, 女儿朵朵, 你家汤圆."""
    if word.tag == "eng":
        introduced = before is not None and before.text == "named"
        return introduced or (kind not in _PROPER and _is_capitalised(text, start))
    if kind not in ("noun", "food") or len(word.text) != 2:
        return False
    pet_like = kind == "food" or word.text[0] in (word.text[1], "小", "阿")
    if before is None or not before.is_being:
        return pet_like and text.folded.endswith(("你家", "我家"), 0, start)
    breed = before.kind == "animal" and "pet" not in vocabulary().parents[before.key]
    return breed or word.tag == "nr" or (pet_like and (kind != "food" or before.kind == "animal"))


def _is_capitalised(text: Text, start: int) -> bool:
    """Whether a word has a capital that neither its place nor shouting explains."""
    first = text.span(start, start + 1)[0]
    if not text.raw[first].isupper() or text.raw[first + 1 : first + 2].isupper():
        return False
    before = text.raw[max(0, first - 4) : first].rstrip(" *_\"'“‘(")
    return before[-1:].isalnum() or before[-1:] in (",", "，")


def is_town(word: Word, before: "Term | None") -> bool:
    """Whether a word that jieba takes for a place follows 住在 or 搬到, and is no mere district."""
    settles = before is not None and before.key in ("live", "move", "hometown")
    return settles and word.tag == "ns" and word.text[-1] not in "区城市心路街湾村镇房乡方边"


def is_split_name(words: Sequence[Word], position: int, before: "Term | None") -> bool:
    """Whether the next two words are a name that the dictionary cut apart: 阿/哲, 陈/屿."""
    first = words[position]
    if len(first.text) > 1 or first.text.isascii() or position + 1 == len(words):
        return False
    second = words[position + 1]
    if first.end != second.start:
        return False
    if not _is_stray(second):
        return second.text in TITLES and first.text in _SURNAMES
    return first.text in "阿小老" + _SURNAMES or bool(
        before and before.is_being and _is_stray(first)
    )


def is_stray_pair(words: Sequence[Word], position: int) -> bool:
    """Whether the next two characters are one word that the dictionary lacks."""
    if not _is_stray(words[position]) or position + 1 == len(words):
        return False
    return words[position].end == words[position + 1].start and _is_stray(words[position + 1])


def _is_stray(word: Word) -> bool:
    """A lone character that is no everyday word."""
    common = word.tag[0] in IDLE_TAGS or word.tag in ("v", "a", "m", "eng")
    return len(word.text) == 1 and not common and word.text not in vocabulary().forms
