"""What all chats of one `Guard` share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from guard.chat.floor import Floors
from guard.ledger import TokenLedger
from guard.pipeline import Verifier

if TYPE_CHECKING:
    from guard.chat.folder import Folder


@dataclass(frozen=True)
class Parts:
    """The verifier, the ledger, the clock and, if there is one, the folder."""

    verifier: Verifier
    ledger: TokenLedger
    now: Callable[[], datetime]
    """In the time zone of the settings."""
    folder: "Folder | None"
    floors: Floors = field(default_factory=Floors)
