import json

import pytest

from tests.cli.conftest import guard

__all__ = ["guard"]


@pytest.fixture
def audit(guard):
    """The JSON report of a run that must succeed."""

    def run(*arguments, **options):
        ran = guard("audit", "--json", *arguments, **options)
        assert ran.code == 0, ran.err
        return json.loads(ran.out)

    return run
