"""Binds the port and runs the server."""

import os
import signal
import socket
import sys

import uvicorn
from fastapi import FastAPI

from guard.errors import GuardError


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything else is done, so that a busy one is a plain error."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise GuardError(f"cannot listen on {host}:{port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until interrupted. There is no access log: its URLs would hold IDs and searches."""
    # uvicorn raises the signal again once it has stopped; this lets the caller clean up first.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, ws="none"
    )
    uvicorn.Server(config).run([listener])
