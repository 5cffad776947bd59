"""Where an optional model is reached."""

from pydantic import Field

from guard.settings.section import Section


class Endpoint(Section):
    """An OpenAI-compatible endpoint. Its key stays in the environment."""

    base_url: str = Field(pattern=r"^https?://")
    model: str
    api_key_env: str = "OPENAI_API_KEY"
    timeout: float = Field(30.0, gt=0)
    """Seconds."""
