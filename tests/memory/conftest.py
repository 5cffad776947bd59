import pytest

from guard import Store
from tests.memory.support import Clock


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "guard"


@pytest.fixture
def store(folder, clock):
    with Store(folder, clock=clock) as opened:
        yield opened
