"""jieba, the portable path, gives the same verdicts as rjieba."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

CASES = Path(__file__).parents[2] / "corpora" / "train" / "0-zh.jsonl"
SCRIPT = """
import json, sys
from pathlib import Path
sys.modules[sys.argv[2]] = None
from guard import Verifier
from guard.evaluation.cases import read_cases
verifier = Verifier()
print(json.dumps([verifier.verify_turn(case.turn).model_dump() for case in read_cases(Path(sys.argv[1]))]))
"""


def verdicts(without):
    ran = subprocess.run([sys.executable, "-c", SCRIPT, CASES, without], capture_output=True)
    assert ran.stderr == b""
    return json.loads(ran.stdout)


def test_verdicts_agree_and_both_are_silent():
    pytest.importorskip("rjieba")
    portable = verdicts(without="rjieba")
    assert portable == verdicts(without="jieba")
    assert not all(verdict["ok"] for verdict in portable)
