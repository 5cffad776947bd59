"""The bundled formats. They are a plugin, like anybody's."""

from guard.audit.readers import (
    chatgpt,
    discord,
    folder,
    onebot,
    openai,
    plain_csv,
    plain_log,
    qq,
    sharegpt,
    sillytavern,
    telegram,
    wechat,
    whatsapp,
)
from guard.hookspecs import hookimpl
from guard.transcript import Reader

name = "bundled_readers"


@hookimpl
def guard_readers() -> list[Reader]:
    """The more particular a format is, the earlier it is tried."""
    structured = (folder, chatgpt, onebot, sillytavern, discord, telegram, sharegpt, openai)
    return [each.READER for each in (*structured, wechat, plain_csv, whatsapp, qq, plain_log)]
