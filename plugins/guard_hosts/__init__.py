"""Send-hooks for agent frameworks: one module a host, and one loop behind them all."""

from guard_hosts.function import guarded
from guard_hosts.speaker import Speaker

__all__ = ["Speaker", "guarded"]
