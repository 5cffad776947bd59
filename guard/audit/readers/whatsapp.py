"""WhatsApp's text export, from Android or iOS."""

import re
from collections.abc import Iterator

from guard.audit.readers.blocks import Block, each_block, opens_with
from guard.audit.readers.common import ROLES, spoken
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_MARK = "\u200e"  # iOS puts it before whatever the sender did not type.
_TIME = (
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?\s(?:[上中下]午|[早晚]上|凌晨|清晨|傍晚)?\s?"
    r"\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
)
_HEADING = re.compile(
    rf"{_MARK}?(?P<ios>\[)?(?P<time>{_TIME})(?(ios)\]| [-–]) "
    r"(?:(?P<name>[^:\"“]{1,80}):(?: |$))?(?P<text>.*)"
)
_MEDIA = re.compile(
    r"<[^<>]{0,40}(?:omitted|attached|省略|忽略|略去|附件|ausgeschlossen|omitid|omis)[^<>]{0,200}>"
    r"|^.{1,200} \(file attached\)|^(?:image|video|audio|sticker|GIF|document) omitted$|^null$",
    re.MULTILINE,
)
_EDITED = re.compile(r"<This message was edited>|<这条消息已经过编辑>")
_NOTICE = re.compile(
    r"(?:This message was|You) deleted(?: this message)?\.?|Messages and calls are end-to-end .*"
)


def _read(source: Source) -> Iterator[Entry | Broken]:
    chat = Conversation(source.name, bubbles=True)

    def message(block: Block) -> Iterator[Entry]:
        text, pictures = _MEDIA.subn("", _EDITED.sub("", block.text.replace(_MARK, "")))
        is_notice = (block.text.startswith(_MARK) and not pictures) or _NOTICE.fullmatch(text)
        if block.heading["name"] and not is_notice:
            name = block.heading["name"].strip("~ \u202f\u202a\u202c" + _MARK)
            said = spoken(
                source,
                content=text.strip(),
                user=name,
                name=name,
                at=source.time(block.heading["time"]),
                media=bool(pictures or not text),
            )
            yield Entry(chat, block.line, said)

    return each_block(source.lines(), _HEADING.match, message)


def _recognises(source: Source) -> bool:
    def heading(line: str) -> re.Match[str] | None:
        found = _HEADING.match(line)  # A bot's own log looks alike, but names roles.
        return found if found and (found["name"] or "").lower() not in ROLES else None

    return opens_with(source.head, heading)


READER = Reader("whatsapp", _recognises, _read)
