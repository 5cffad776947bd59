"""``guard serve``: the HTTP API, the verifying proxy and the console. Needs the ``web`` extra."""

from guard.web.app import create_app

__all__ = ["create_app"]
