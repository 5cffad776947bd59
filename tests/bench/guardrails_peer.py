"""Times Guardrails AI with six trivial regex validators. `verify.py` runs it in its own environment."""

import json
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

# It reloads its telemetry switch from the home folder, so it gets one where that is off.
home = tempfile.TemporaryDirectory()
Path(home.name, ".guardrailsrc").write_text("enable_metrics=false\nuse_remote_inferencing=false\n")
os.environ["HOME"] = os.environ["USERPROFILE"] = home.name
os.environ["OTEL_SDK_DISABLED"] = "true"
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "true"
if sys.argv[1] == "sync":
    os.environ["GUARDRAILS_RUN_SYNC"] = "true"

from guardrails import Guard, settings  # noqa: E402
from guardrails.validators import FailResult, PassResult, Validator, register_validator  # noqa: E402

assert settings.rc.enable_metrics is False
settings.disable_tracing = True


def forbidding(word):
    pattern = re.compile(word)

    @register_validator(name=f"bench/{word}", data_type="string")
    class Forbids(Validator):
        def validate(self, value, metadata):
            return FailResult(error_message=word) if pattern.search(value) else PassResult()

    return Forbids(on_fail="noop")


guard = Guard()
guard.configure(allow_metrics_collection=False)
guard.use(*[forbidding(f"forbidden{n}") for n in range(6)])
assert not guard.validate("forbidden0").validation_passed
assert not guard.validate("forbidden5").validation_passed

taken = []
for reply in json.load(sys.stdin):
    started = time.perf_counter()
    guard.validate(reply)
    taken.append((time.perf_counter() - started) * 1000)
print(statistics.median(taken[100:]))
