import json

import pytest

from corpora.fit.__main__ import MODELS, training_examples
from corpora.fit.weights import fit_check

TOLERANCE = 6  # Hundredths of log-odds: platforms round differently.


@pytest.fixture(scope="module")
def examples():
    return training_examples()


def flat(stored):
    return {
        (rule, table, feature): weight
        for rule, tables in stored.items()
        for table, weights in tables.items()
        for feature, weight in weights.items()
    }


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.check)
def test_the_shipped_weights_are_what_fitting_gives(model, examples):
    shipped = flat(json.loads(model.weights_path.read_text(encoding="utf-8")))
    fitted = flat(fit_check(model, examples).stored)
    apart = [k for k in shipped | fitted if abs(shipped.get(k, 0) - fitted.get(k, 0)) > TOLERANCE]
    assert apart[:5] == [], "run: python -m corpora.fit"


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.check)
def test_every_cue_that_the_signs_name_occurs_in_the_cases(model, examples):
    seen = {"asked", "supposed", "hedged", "reported", "addressed"}
    for example in examples:
        seen.update(example.scene.context, example.scene.hits)
    named = set().union(*(s.named | s.given | s.unless for s in model.signs.values()))
    assert named - seen == set()
