"""Stands in front of one OpenAI-compatible endpoint, and verifies what it answers."""

from guard.web.proxy.routes import router
from guard.web.proxy.upstream import Upstream

__all__ = ["Upstream", "router"]
