import threading
from contextlib import ExitStack

import httpx
import pytest
import uvicorn

from guard.web import create_app
from guard.web.running import listen


@pytest.fixture
def serve(tmp_path):
    """Starts a real server on loopback, and gives a client for it. `client.bot` is its guard."""
    with ExitStack() as stack:

        def start(settings=None, **options):
            app = create_app(tmp_path / "data", settings, **options)
            listener = stack.enter_context(listen("127.0.0.1", 0))
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            client = stack.enter_context(httpx.Client(base_url=url, timeout=30))
            client.bot = app.state.bot
            return client

        yield start


@pytest.fixture
def api(serve):
    return serve()
