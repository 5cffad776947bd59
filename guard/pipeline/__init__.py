"""From a turn to a verdict."""

from guard.pipeline.registry import Registry
from guard.pipeline.verifier import Memories, Messages, Promises, Verifier, verify_reply

__all__ = ["Memories", "Messages", "Promises", "Registry", "Verifier", "verify_reply"]
