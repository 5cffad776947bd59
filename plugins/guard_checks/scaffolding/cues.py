"""What the user asked about, and what marks a reply as machinery."""

from pathlib import Path

from guard.plugin import Lexicon, Turn

CUES = Lexicon(Path(__file__).with_name("cues"))


def asked_about(turn: Turn, subject: str) -> bool:
    """Whether the user's message, its quotations included, brings up one of the cue classes."""
    return any(subject in CUES.labels(sentence.text) for sentence in turn.asked.sentences)
