"""Settings of the chat loop and of what feeds it."""

from pydantic import Field

from guard.settings.section import Section


class SignalSettings(Section):
    """``[signal]``"""

    speak_from: float = Field(0.5, ge=0, le=1)


class TokenSettings(Section):
    """``[tokens]``"""

    daily_budget: int | None = Field(None, ge=0)


class PromptSettings(Section):
    """``[prompt]``"""

    context_window: int | None = Field(None, gt=0)
