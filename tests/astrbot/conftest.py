import asyncio
import importlib.util
import os
import sys
from pathlib import Path

import pytest
from loopback import Upstream

ZIP = Path(__file__).parents[2] / "dist" / "astrbot_plugin_guard.zip"


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    """A fresh AstrBot, into which the zip has been uploaded."""
    assert not importlib.util.find_spec("guard"), "nothing of ours may be installed here"
    root = tmp_path_factory.mktemp("astrbot")
    os.environ.update(ASTRBOT_ROOT=str(root), ASTRBOT_DISABLE_METRICS="1")
    sys.path.insert(0, str(root))
    from rig import AstrBot  # Importing AstrBot writes into its root.

    with Upstream() as upstream, asyncio.Runner() as runner:
        bot = AstrBot(root, upstream, runner.run)
        try:
            bot.upload(ZIP)
            yield bot
        finally:
            bot.stop()


@pytest.fixture
def bot(running):
    running.reset()
    return running
