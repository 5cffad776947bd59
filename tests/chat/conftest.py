from contextlib import ExitStack

import pytest

from guard import Guard, Verifier
from tests.chat.doubles import Picky
from tests.memory.support import Clock

BUNDLED = {rule.check for rule in Verifier().rules}


@pytest.fixture
def picky():
    return Picky()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def make(tmp_path, picky, clock):
    """Opens a guard on the test's folder. Of the bundled checks, only those named are on."""
    with ExitStack() as opened:

        def make(*checks, folder=tmp_path, llm=None, plugins=(), **settings):
            rules = {check: "off" for check in BUNDLED if check not in checks}
            options = {"plugins": [picky, *plugins], "llm": llm, "clock": clock}
            return opened.enter_context(Guard(folder, {"rules": rules, **settings}, **options))

        yield make


@pytest.fixture(params=["folder", "no folder"])
def either(request, make):
    """`make`, once with a folder and once without."""
    if request.param == "folder":
        return make
    return lambda *checks, **settings: make(*checks, folder=None, **settings)
