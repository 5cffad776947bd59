"""WeChat, as MemoTrace exports it: the older CSV with English headers, and the newer one."""

from collections.abc import Iterator, Set

from guard.audit.readers.common import spoken
from guard.audit.readers.tables import Row, each_row, has_header
from guard.errors import GuardError
from guard.transcript import Broken, Conversation, Entry, Reader, Source

_OLDER = {"type", "issender", "createtime", "strcontent"}
_NEWER = {"类型", "发送人", "时间", "内容"}
_TEXT = ("1", "文本", "引用消息")
_SYSTEM = ("10000", "10002", "系统消息", "拍一拍")


def _fits(names: Set[str]) -> bool:
    return names >= _OLDER or names >= _NEWER


def _read(source: Source) -> Iterator[Entry | Broken]:
    def message(line: int, row: Row) -> Iterator[Entry]:
        kind, text = row.get("type", row.get("类型")), row.get("strcontent", row.get("内容"))
        if not kind or text is None:
            raise GuardError("the row has no type or no content")
        kind = kind.removesuffix(".0")
        if kind in _SYSTEM:
            return
        names = [row.get(key) for key in ("发送人", "remark", "nickname", "备注", "昵称")]
        # Some rows stop before the names. All that they tell is which side spoke.
        side = "me" if row.get("issender") == "1" else "them"
        name = next(filter(None, names), row.get("sender") or side)
        said = spoken(
            source,
            *names,
            content=text if kind in _TEXT else "",
            user=row.get("sender") or name,
            name=name,
            at=source.time(row.get("createtime") or row.get("strtime") or row.get("时间")),
            media=kind not in _TEXT,
        )
        talker = row.get("talkerid")
        chat = Conversation(talker or source.name, interleaved=bool(talker), bubbles=True)
        yield Entry(chat, line, said)

    return each_row(source, _fits, message)


READER = Reader("wechat", lambda source: has_header(source, _fits), _read)
