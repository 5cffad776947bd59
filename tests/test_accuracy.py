"""Accuracy on the corpora may not drop. ``python -m tests.test_accuracy`` records where it stands."""

import json
from pathlib import Path

import pytest

from guard import Verifier
from guard.evaluation.cases import read_cases
from guard.evaluation.tally import judge, tally

CORPORA = Path(__file__).parent.parent / "corpora"
FLOORS = CORPORA / "floors.json"
FOLDERS = ["heldout", "train"]


def measure(folder):
    cases = [
        case for path in sorted((CORPORA / folder).glob("*.jsonl")) for case in read_cases(path)
    ]
    return {
        f"{row.check} {row.lang}": {
            "caught": row.caught.count,
            "false alarms": row.false_alarms.count,
        }
        for row in tally(judge(cases, Verifier()))[:-1]
    }


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_check_does_worse_than_it_did(folder):
    floors, now = json.loads(FLOORS.read_text())[folder], measure(folder)
    assert now.keys() == floors.keys()
    worse = {
        name: (floor, now[name])
        for name, floor in floors.items()
        if now[name]["caught"] < floor["caught"]
        or now[name]["false alarms"] > floor["false alarms"]
    }
    assert worse == {}


if __name__ == "__main__":
    FLOORS.write_text(json.dumps({folder: measure(folder) for folder in FOLDERS}, indent=1) + "\n")
