"""Puts the server together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from guard.chat import Guard
from guard.settings import SettingsLike
from guard.web import api, proxy
from guard.web.gate import Gate
from guard.web.metrics import Metrics
from guard.web.responses import ERRORS, answer_errors_as_json


def create_app(
    folder: Path,
    settings: SettingsLike = None,
    *,
    token: str | None = None,
    upstream: str | None = None,
    upstream_key: str | None = None,
) -> FastAPI:
    """The server for one guard folder. Without a token it answers only to loopback names."""
    relay = proxy.Upstream(upstream, upstream_key, own_token=token) if upstream else None
    metrics = Metrics()
    bot = Guard(folder, settings, plugins=[metrics])

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as opened:
            await opened.enter_async_context(bot)
            if relay:
                opened.push_async_callback(relay.close)
            yield

    app = FastAPI(
        title="reply-guard",
        version=version("reply-guard"),
        lifespan=lifespan,
        responses=ERRORS,
        docs_url=None,  # Those pages load their scripts from the network.
        redoc_url=None,
    )
    app.state.bot, app.state.upstream, app.state.metrics = bot, relay, metrics
    for router in [*api.ROUTERS, *([proxy.router] if relay else [])]:
        app.include_router(router)
    app.mount("/console", StaticFiles(directory=Path(__file__).with_name("console"), html=True))
    answer_errors_as_json(app)
    app.add_middleware(Gate, token=token, observe=metrics.count_request)
    return app
