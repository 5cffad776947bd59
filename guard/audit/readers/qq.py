"""The text export of QQ's old desktop client, which may hold many chats."""

import re
from collections.abc import Iterator

from guard.audit.readers.blocks import Block, each_block, opens_with
from guard.audit.readers.common import spoken
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_HEADING = re.compile(
    r"消息(?:对象[:：](?P<chat>.*)|分组[:：](?P<folder>.*))"
    r"|(?P<time>\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日? (?:[上下]午 ?)?\d\d?:\d\d:\d\d(?: [AP]M)?)"
    r" (?P<speaker>(?!- )(?!.*(?:: |：)).{0,200})"
)
_SPEAKER = re.compile(r"(?:【[^】]*】)?(?P<name>.*?)(?:\((?P<id>\d+)\)|<(?P<mail>[^<>]+)>)?")
_MEDIA = re.compile(r"\[(?:图片|表情|动画表情|语音|视频|文件|闪照|QQ红包)\]")
_RULE = re.compile(r"={20,}\s*")
_SYSTEM = ("10000", "1000000")


def _heading(line: str) -> re.Match[str] | None:
    return _HEADING.fullmatch(line.rstrip())


def _read(source: Source) -> Iterator[Entry | Broken]:
    chat, in_groups = Conversation(source.name, bubbles=True), False

    def message(block: Block) -> Iterator[Entry]:
        nonlocal chat, in_groups
        if (folder := block.heading["folder"]) is not None:
            in_groups = "群" in folder or "讨论组" in folder
        elif (title := block.heading["chat"]) is not None:
            name = title.strip()
            chat = Conversation(name, None, name if in_groups else None, block.line, bubbles=True)
        elif (who := _SPEAKER.fullmatch(block.heading["speaker"])) and who["id"] not in _SYSTEM:
            text, pictures = _MEDIA.subn("", block.text)
            said = spoken(
                source,
                content=text.strip(),
                user=who["id"] or who["mail"] or who["name"],
                name=who["name"],
                at=source.time(block.heading["time"]),
                media=bool(pictures or not text),  # What the client cannot show, it leaves blank.
            )
            yield Entry(chat, block.line, said)

    lines = (numbered for numbered in source.lines() if not _RULE.fullmatch(numbered[1]))
    return each_block(lines, _heading, message)


READER = Reader("qq", lambda source: opens_with(source.head, _heading), _read)
