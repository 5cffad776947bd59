"""Settings of the store."""

from pydantic import Field

from guard.settings.section import Section


class MemorySettings(Section):
    """``[memory]``"""

    share_private: bool = False
    """Let groups recall what the speaker said in private."""
    share_between_groups: bool = False
    """Let one group recall what was learned in another."""
    similarity_floor: float = Field(0.2, ge=0, le=1)
    """With an embedder: the least cosine similarity at which a memory is a candidate."""
