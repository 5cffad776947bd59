"""The names in the ``abilities`` setting."""

from collections.abc import Mapping

ABILITIES: Mapping[str, bool | None] = {
    "visit": False,
    "cook": False,
    "pay": False,
    "ship": False,
    "call": False,
    "book": None,
    "message": None,
    "remind": True,
}
"""Whether a plain chat bot has each; `None` where many have a tool for it and many have not."""
