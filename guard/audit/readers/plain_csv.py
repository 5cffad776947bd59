"""Any table with a column for the speaker or role, and one for the text."""

from collections.abc import Iterator, Set

from guard.audit.readers.common import ROLES, by_name_or_role
from guard.audit.readers.tables import Row, each_row, has_header
from guard.errors import GuardError
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_ROLE = ["role", "角色"]
_NAMES = "name speaker sender author from username nickname user 发送人 发送者 发言人 昵称".split()
_USER = "userid senderid authorid 用户id".split()
_TEXT = "content text message msg body utterance 内容 消息 消息内容 文本".split()
_TIME = "timestamp datetime createdat sentat at 发送时间".split()
_CHAT = "conversationid conversation chatid chat sessionid session threadid channel 会话".split()


def _fits(names: Set[str]) -> bool:
    return not names.isdisjoint(_TEXT) and not names.isdisjoint([*_ROLE, *_NAMES, *_USER])


def _read(source: Source) -> Iterator[Entry | Broken]:
    def message(line: int, row: Row) -> Iterator[Entry]:
        role, name, user = _cell(row, _ROLE), _cell(row, _NAMES), _cell(row, _USER)
        is_role = role is not None and role.lower() in ROLES
        speaker = role if is_role and not source.is_bot(name, user) else name or user or role
        if speaker is None or row.keys().isdisjoint(_TEXT):
            raise GuardError("the row has no speaker or no text")
        day_and_clock = _cell(row, ["date", "日期"]), _cell(row, ["time", "时间"])
        at = source.time(_cell(row, _TIME) or " ".join(filter(None, day_and_clock)))
        fields = {"content": _cell(row, _TEXT), "user": user or name, "at": at}
        said = by_name_or_role(source, speaker, **fields, **({"name": name} if name else {}))
        key = _cell(row, _CHAT)
        chat = Conversation(key or source.name, interleaved=bool(key), bubbles=not is_role)
        yield Entry(chat, line, said)

    return each_row(source, _fits, message)


def _cell(row: Row, columns: list[str]) -> str | None:
    return next((row[column] for column in columns if row.get(column)), None)


READER = Reader("csv", lambda source: has_header(source, _fits), _read)
