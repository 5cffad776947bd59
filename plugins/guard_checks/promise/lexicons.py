"""The words that this check knows. Each pair of files explains its labels."""

from pathlib import Path

from guard.plugin import Lexicon

_FOLDER = Path(__file__).parent

CUES = Lexicon(_FOLDER / "cues")
FRAMING = Lexicon(_FOLDER / "framing")
PARTIES = Lexicon(_FOLDER / "parties")
STATUS = Lexicon(_FOLDER / "status")
DEEDS = Lexicon(_FOLDER / "deeds")
REPORTING = Lexicon(_FOLDER / "reporting")
SCENES = Lexicon(_FOLDER / "scenes")
KINDS = Lexicon(_FOLDER / "kinds")
RESULTS = Lexicon(_FOLDER / "results")
