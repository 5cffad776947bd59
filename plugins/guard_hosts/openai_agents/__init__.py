"""OpenAI Agents SDK: ``Agent(name="Molly", model=GuardedModel(bot, model))``."""
# ruff: noqa: E402

from guard import require

require("agents.models.interface", extra="openai-agents")

from guard_hosts.openai_agents.model import GuardedModel

__all__ = ["GuardedModel"]
