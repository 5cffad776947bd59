"""The guard's own folder: what was said, with what had been recalled for each reply."""

from collections.abc import Iterator
from contextlib import closing

from guard.activity import FILE_NAME, Activity
from guard.transcript import Conversation, Entry, Reader, Source


def _read(source: Source) -> Iterator[Entry]:
    with closing(Activity(source.path, readonly=True)) as activity:
        for key in activity.messages.chats():
            chat = Conversation(str(key), group=key.group, tools_visible=True)
            for row, stored, user in activity.messages.read(key):
                changes: dict[str, object] = {"at": source.time(stored.at)}
                recalled = None
                if stored.role == "assistant":
                    recalled = activity.messages.recalled(row)
                    changes["mentions"] = (user,) if user else ()  # Whom it answered.
                yield Entry(chat, row, stored.model_copy(update=changes), memories=recalled)


READER = Reader("guard", lambda source: (source.path / FILE_NAME).is_file(), _read)
