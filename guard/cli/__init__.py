"""The ``guard`` command."""

from guard.cli.app import main

__all__ = ["main"]
