"""Whatever happens to a file, each reader gives a result or a clear error, never a traceback."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from guard import Compressor, GuardError, Store, score_signal
from guard.claims import commitments, relate, self_statements
from tests.audit.logs import BOTS, SAMPLES
from tests.cli.conftest import guard
from tests.text.strategies import awkward_text

__all__ = ["guard"]

EXPORTS = sorted((Path(__file__).parent / "memory" / "fixtures").glob("*.json"))
ODD_VALUES = [None, "", "x", "\ud800", -1, 10**30, 1e400, True, [], [None], {}, {"id": []}]

seeded = settings(
    phases=[Phase.generate],
    max_examples=8,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def places(value):
    """Every key and index in a JSON value, with its container."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged(path, random):
    """The file with odd values in its JSON, or with stretches of its bytes cut or doubled."""
    content = path.read_bytes()
    if path.suffix in (".json", ".jsonl") and random.random() < 0.7:
        records = list(
            map(json.loads, content.splitlines() if path.suffix == ".jsonl" else [content])
        )
        for container, key in random.sample(list(places(records)), 3):
            container[key] = random.choice(ODD_VALUES)
        return "\n".join(map(json.dumps, records)).encode()
    for _ in range(3):
        start = random.randrange(len(content))
        end = start + random.randrange(30)
        patch = random.choice([b"", b'"', b"\n", b"\0", b"\xff", b"99", content[start:end] * 2])
        content = content[:start] + patch + content[end:]
    return content


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
@seeded
@given(random=st.randoms(use_true_random=True))
def test_a_transcript(guard, sample, random):
    Path("damaged").write_bytes(damaged(sample, random))
    ran = guard("audit", "damaged", "--json", *BOTS)
    assert json.loads(ran.out)["replies"] > 0 if ran.code == 0 else "damaged" in ran.err


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: path.name)
@seeded
@given(random=st.randoms(use_true_random=True))
def test_an_export(tmp_path, export, random):
    (tmp_path / "damaged").write_bytes(damaged(export, random))
    with Store(tmp_path / "store") as store:
        before = store.count(state=None)
        try:
            store.import_(tmp_path / "damaged", user="u1", apply=True, replace=True)
        except GuardError:
            assert store.count(state=None) == before
        assert store.health().ok


@settings(seeded, max_examples=100)
@given(awkward_text, awkward_text)
def test_any_words(tmp_path, one, other):
    assert relate(one, other) in ("repeat", "replaces", "distinct")
    assert all(statement.text.strip() for statement in self_statements(one))
    made = commitments.new_commitments(one, speaker="assistant", at=None)
    assert all(0 <= start < end <= len(one) for start, end in (each.span for each in made))
    assert 0 <= score_signal(one, names=["Molly"]).score <= 1
    (tmp_path / "note.md").write_bytes((one + other).encode(errors="replace"))
    for mode in ("case", "summary"):
        assert all(row.after <= row.before for row in Compressor(tmp_path).compress(mode).rows)
