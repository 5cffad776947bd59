"""From bytes to text."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from guard.errors import GuardError

UNDECODABLE = "\udcff"
"""Stands for bytes that are no text. No encoding can hold it, so it is never a file's own."""

_GZIP = b"\x1f\x8b"
_SAMPLE = 1 << 20
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW = ["gb18030", "big5", "cp1252"]

codecs.register_error("guard-mark", lambda error: (UNDECODABLE, getattr(error, "end", 0)))


@contextmanager
def open_text(path: str | os.PathLike[str], *, mark_damage: bool = False) -> Iterator[TextIO]:
    """Stream a file's text, with no byte-order mark and with ``\\n`` at each line's end.

    Bytes that are no text raise a `GuardError`, or with ``mark_damage`` read as `UNDECODABLE`.
    """
    try:
        with ExitStack() as stack:
            file = stack.enter_context(io.BufferedReader(io.FileIO(path), _SAMPLE))
            sample = file.peek(_SAMPLE)  # A pipe could not seek back after a read.
            if packed := sample.startswith(_GZIP):
                sample = zlib.decompressobj(wbits=31).decompress(sample, _SAMPLE)
            binary = gzip.GzipFile(fileobj=file) if packed else file
            errors = "guard-mark" if mark_damage else "strict"
            yield stack.enter_context(io.TextIOWrapper(binary, _encoding(sample), errors))
    except UnicodeDecodeError:
        raise GuardError(f"{path}: some of it is not text; save it as UTF-8") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise GuardError(f"{path}: the archive is damaged: {error}") from None
    except OSError as error:
        if error.filename not in (path, os.fspath(path)):
            raise
        raise GuardError(f"{path}: {error.strerror}") from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The whole of `open_text`."""
    with open_text(path) as stream:
        return stream.read()


def _encoding(sample: bytes) -> str:
    # A detector may take emoji, or one damaged byte, for another encoding; UTF-8 shows itself.
    text = sample.decode("utf-8", "guard-mark")
    damaged = text.count(UNDECODABLE)
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 5 * damaged <= beyond_ascii and 50 * text.count("\0") <= len(text):
        return "utf-8-sig"

    from charset_normalizer import from_bytes

    wide = b"\0" in sample or sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    likely = _WIDE if wide else _NARROW
    # The sample may end in the middle of a character.
    cuts = (sample[: len(sample) - spare] for spare in range(4))
    guesses = (from_bytes(cut, cp_isolation=likely, threshold=0.5).best() for cut in cuts)
    best = min(filter(None, guesses), default=None)
    return best.encoding if best else "utf-8-sig"
