PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
NOT_CORE = hosts web test_docs.py test_package.py test_public_names.py test_story.py

.PHONY: demo test test-core lint docs fit constraints

demo: $(VENV)/.core  ## Audit a sample in which each check fires
	$(BIN)/guard audit corpora/transcripts/demo.jsonl

test: $(VENV)/.dev  ## Run the tests
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

test-core: $(VENV)/.core  ## Run the tests that need no host and no server
	$(INSTALL) hypothesis numpy openai pytest pytest-xdist
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(addprefix --ignore tests/,$(NOT_CORE))

lint: $(VENV)/.dev  ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.core  ## Regenerate the page of rules
	$(BIN)/guard rules --markdown > docs/rules.md

fit: $(VENV)/.dev  ## Refit the shipped weights from corpora/train
	$(BIN)/python -m corpora.fit

constraints:  ## Pin the newest development dependencies; needs uv
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header --no-annotate \
		--upgrade pyproject.toml -o constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ $(VENV)/.core

-include plugins/astrbot_plugin_guard/astrbot.mk
