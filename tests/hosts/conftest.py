import pytest

from guard import Guard


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGSMITH_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    for name in (
        "OPENAI_AGENTS_DISABLE_TRACING",
        "PYDANTIC_AI_NO_BANNER",
        "PYDANTIC_AI_NO_VERSION_CHECK",
    ):
        monkeypatch.setenv(name, "1")


@pytest.fixture
def bot(tmp_path):
    """A guard with a folder, which knows where Ann lives."""
    with Guard(tmp_path / "guard") as guard:
        guard.store.add("Lives in Leeds", user="ann", shared=True)
        yield guard
