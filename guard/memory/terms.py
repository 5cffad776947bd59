"""Turns a text into the terms under which it is filed and sought.

A word stands as its stem. The other terms carry a sign that no word has.
"""

import re
import zlib
from collections import Counter

from guard import claims
from guard.memory.stored import StoredMemory
from guard.text import HAN, cut, fold, stem

GRAM = "#"
TOPIC = "@"
SLOT = "@="
"""A topic that holds one value at a time, such as where someone lives."""
WORDING = "="

_HAN_RUN = re.compile(f"[{HAN}]+")
_FIGURE = re.compile(r"(?:(?<![0-9a-z])-)?\d+(?:\.\d+)?")
# Signs inside a number or before one change its value; all others change nothing.
_NO_MEANING = re.compile(r"(?<!\d)[.:/,]|[.:/,](?!\d)|-(?!\d)|[\s!?;'\"()。、“”「」~…]")
_STOP_WORDS = frozenset(
    stem(word)
    for word in """a an the and or but if so as of to in on at by for with from about into than
    then that this these those it its it's is are was were be been being am do does did doing have
    has had will would can could should i i'm i've i'll me my you you're your he him his she her
    we us our they them their what which who whom when where why how there here not no yes just
    very really too also any some don't user
    的 地 得 了 着 过 是 在 有 和 与 也 都 就 还 又 很 吗 呢 吧 啊 呀 哦 嗯 哈 啦 嘛 不 没
    我 你 您 他 她 它 我们 你们 他们 她们 这 那 这个 那个 个 一个 把 被 给 对 用户
    什么 怎么 怎么样 哪 哪里 哪儿 谁 啥 来着
    """.split()
)


def words(text: str) -> list[str]:
    """The stems of the words that carry meaning."""
    return [word.stem for word in cut(fold(text)) if word.stem not in _STOP_WORDS]


def grams(text: str) -> list[str]:
    """Chinese characters, alone and in pairs, which match however the words were cut."""
    found = []
    for run in _HAN_RUN.findall(fold(text)):
        found += [GRAM + character for character in run if character not in _STOP_WORDS]
        pairs = (run[start : start + 2] for start in range(len(run) - 1))
        found += [GRAM + pair for pair in pairs if _STOP_WORDS.isdisjoint((pair, *pair))]
    return found


def topics(text: str, name: str | None = None) -> list[str]:
    """What a text is about, such that a memory shares one with what may replace it."""
    return [TOPIC + "_".join(topic.split()) for topic in sorted(claims.topics(text, name=name))]


def wording(text: str) -> str:
    """A text without what cannot tell two memories apart: case, script, spaces, punctuation."""
    return _NO_MEANING.sub("", fold(text)) or text


def wording_term(text: str) -> str:
    """The term that texts of the same `wording` share."""
    return f"{WORDING}{zlib.crc32(wording(text).encode()):x}"


def other_figures(one: str, other: str) -> bool:
    """Whether each of two texts has a number in digits that the other lacks."""
    ours, theirs = (set(_FIGURE.findall(fold(text))) for text in (one, other))
    return bool(ours - theirs and theirs - ours)


def is_word(term: str) -> bool:
    """Whether a term is a whole word."""
    return term[0] not in (GRAM, TOPIC, WORDING)


def terms_of(memory: StoredMemory) -> Counter[str]:
    """All the terms under which a memory is filed, with their counts."""
    said = " ".join([memory.text, *memory.tags])
    keys = [*topics(memory.text, memory.name), wording_term(memory.text)]
    return Counter([*words(said), *grams(said), *keys])
