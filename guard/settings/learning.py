"""Settings of learning from the conversation."""

from guard.settings.section import Section


class LearningSettings(Section):
    """``[learning]``"""

    self_statements: bool = True
    """Without a model, learn what people plainly say of themselves."""
