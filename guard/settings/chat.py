"""Settings of the chat loop and of what feeds it."""

from pydantic import Field

from guard.settings.section import Section


class SignalSettings(Section):
    """``[signal]``"""

    speak_from: float = Field(0.5, ge=0, le=1)
    """The lowest score at which the bot speaks."""
    cooldown: float = Field(0, ge=0, allow_inf_nan=False)
    """Seconds. Once the bot has sent `burst` replies within them, it keeps quiet."""
    burst: int = Field(1, ge=1, le=100)


class Price(Section):
    """What a million tokens of one model cost, in any one currency."""

    input: float = Field(ge=0, allow_inf_nan=False)
    cached: float | None = Field(None, ge=0, allow_inf_nan=False)
    """By default, cached input costs the same as any other."""
    output: float = Field(ge=0, allow_inf_nan=False)


class TokenSettings(Section):
    """``[tokens]``"""

    daily_budget: int | None = Field(None, ge=0)
    """Once a day has used this many tokens, no draft is retried and learning waits."""
    prices: dict[str, Price] = {}
    """By model."""


class PromptSettings(Section):
    """``[prompt]``"""

    budget: int = Field(6000, ge=500)
    """The most characters in `Exchange.prompt`."""
    memories: int = Field(12, ge=1)
    """The most memories that are recalled for one message."""
    window: int = Field(6, ge=0)
    """How many recent messages are shown."""
    context_window: int | None = Field(None, gt=0)
    """The model's context, in tokens. It turns the compaction reminder on."""
