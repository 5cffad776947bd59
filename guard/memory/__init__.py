"""Long-term memory: a journal that is the truth, and the cards that make it searchable."""

from guard.memory.decay import effective_weight
from guard.memory.recall import Recall
from guard.memory.store import Store
from guard.memory.stored import StoredMemory

__all__ = ["Recall", "Store", "StoredMemory", "effective_weight"]
