"""Settings, from code or from ``guard.toml``."""

from guard.settings.endpoint import Endpoint
from guard.settings.root import Settings, SettingsLike, as_settings, find_settings
from guard.settings.section import Section

__all__ = ["Endpoint", "Section", "Settings", "SettingsLike", "as_settings", "find_settings"]
