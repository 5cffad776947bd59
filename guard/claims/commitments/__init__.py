"""Reads commitments: what they are about, and where a message makes or cancels one."""

from guard.claims.commitments.abilities import ABILITIES
from guard.claims.commitments.gists import Gist, Overlap, gist, whole_gist
from guard.claims.commitments.recording import Commitment, cancels, new_commitments
from guard.claims.commitments.tokens import spellings, tokens, tokens_in
from guard.claims.commitments.wording import Pledge, Wording, read_wording
from guard.claims.terms import Term

__all__ = [
    "ABILITIES",
    "Commitment",
    "Gist",
    "Overlap",
    "Pledge",
    "Term",
    "Wording",
    "cancels",
    "gist",
    "new_commitments",
    "read_wording",
    "spellings",
    "tokens",
    "tokens_in",
    "whole_gist",
]
