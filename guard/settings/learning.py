"""Settings of learning from the conversation."""

from pydantic import Field

from guard.settings.section import Section


class LearningSettings(Section):
    """``[learning]``"""

    self_statements: bool = True
    """Without a model, learn what people plainly say of themselves."""
    promises: bool = True
    """Record new commitments and plain cancellations."""
    summarize_every: int = Field(6, ge=0)
    """With a model, renew a chat's summary after this many messages; 0 is never."""
    extract_every: int = Field(4, ge=0)
    """With a model, look for facts after this many messages; 0 is never."""
