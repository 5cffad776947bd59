"""``guard serve``"""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from guard.cli.options import ConfigOption, OptionalDirOption, load_settings
from guard.cli.output import terminal
from guard.errors import GuardError, require

_SHORTEST_TOKEN = 16


def command(
    folder: OptionalDirOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="GUARD_TOKEN", help="What clients must send as Bearer.")
    ] = None,
    upstream: Annotated[
        str | None,
        typer.Option(help="A base URL to stand in front of. Its key is GUARD_UPSTREAM_KEY."),
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Open a small sample, in a temporary folder.")
    ] = False,
    config: ConfigOption = None,
) -> None:
    """Serve the HTTP API, the console and, with --upstream, the verifying proxy."""
    for module in ("fastapi", "httpx", "prometheus_client", "uvicorn"):
        require(module, extra="web")
    from guard.web import create_app
    from guard.web.demo import fill_demo
    from guard.web.gate import is_loopback
    from guard.web.running import listen, run

    if not token and not is_loopback(host):
        raise GuardError(f"{host} can be reached by others: set GUARD_TOKEN, or pass --token")
    if token and len(token) < _SHORTEST_TOKEN:
        raise GuardError(f"should have {_SHORTEST_TOKEN} characters or more", field="token")
    if folder is None and not demo:
        raise GuardError("give --dir for a guard folder, or --demo for a sample")
    with ExitStack() as stack:
        socket = stack.enter_context(listen(host, port))
        if demo or folder is None:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="guard-demo-")))
            fill_demo(folder)
        settings, key = load_settings(config, folder), os.environ.get("GUARD_UPSTREAM_KEY")
        app = create_app(folder, settings, token=token, upstream=upstream, upstream_key=key)
        address = f"[{host}]" if ":" in host else host
        terminal().print(f"Serving on http://{address}:{socket.getsockname()[1]}/ (Ctrl-C stops)")
        run(app, socket)
