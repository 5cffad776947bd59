"""Refits from corpora/train, and writes each check's weights.json."""

from pathlib import Path

from corpora.fit.examples import Example, read_examples
from corpora.fit.weights import dumps, fit_check
from guard_checks import boundary, brush_off, sycophancy

MODELS = (boundary.MODEL, sycophancy.MODEL, brush_off.MODEL)


def training_examples() -> list[Example]:
    """All that the shipped weights are fitted on."""
    return read_examples(sorted((Path(__file__).parents[1] / "train").glob("*.jsonl")))


def main() -> None:
    """Fit, write, and say how each check did on the batches that it was not fitted on."""
    examples = training_examples()
    for model in MODELS:
        fitted = fit_check(model, examples)
        model.weights_path.write_text(dumps(fitted.stored), encoding="utf-8", newline="\n")
        blocked: dict[str, list[bool]] = {"block": [], "pass": []}
        for example, score in zip(examples, fitted.held_out, strict=True):
            if example.case.check == model.check:
                blocked[example.case.expect].append(score >= 0)
        caught, false = (f"{sum(cases)} of {len(cases)}" for cases in blocked.values())
        print(f"{model.check}: cross-validated, caught {caught}, false alarms {false}")


if __name__ == "__main__":
    main()
