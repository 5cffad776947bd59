"""The bundled formats. They are a plugin, like anybody's."""

from guard.audit.readers import openai
from guard.hookspecs import hookimpl
from guard.transcript import Reader

name = "bundled_readers"


@hookimpl
def guard_readers() -> list[Reader]:
    """The more particular a format is, the earlier it is tried."""
    return [openai.READER]
