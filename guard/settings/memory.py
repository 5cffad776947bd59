"""Settings of the store."""

from guard.settings.section import Section


class MemorySettings(Section):
    """``[memory]``"""

    share_private: bool = False
    """Let groups recall what was learned in private."""
    share_between_groups: bool = False
    """Let one group recall what was learned in another."""
