ASTRBOT_PYTHON ?= python3.12
ASTRBOT_VENV ?= .venv-astrbot
ASTRBOT_ZIP = dist/astrbot_plugin_guard.zip
# Without the pins, pip searches for minutes among AstrBot's many dependencies.
ASTRBOT_INSTALL = $(ASTRBOT_VENV)/bin/python -m pip install --quiet --disable-pip-version-check \
	-c tests/astrbot/constraints.txt

.PHONY: astrbot-zip test-astrbot

astrbot-zip: | $(BIN)/python  ## Build the zip that AstrBot's dashboard installs
	rm -rf build/astrbot
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps -w build/astrbot .
	$(BIN)/python plugins/astrbot_plugin_guard/pack.py build/astrbot/*.whl $(ASTRBOT_ZIP)

# The zip's requirements go in beforehand, so that the tests need no network. Nothing of ours does.
test-astrbot: astrbot-zip $(ASTRBOT_VENV)/.astrbot  ## Install that zip in a real AstrBot, and chat
	$(ASTRBOT_VENV)/bin/python -m zipfile -e $(ASTRBOT_ZIP) build/astrbot
	$(ASTRBOT_INSTALL) -r build/astrbot/astrbot_plugin_guard/requirements.txt
	$(ASTRBOT_VENV)/bin/pytest -c tests/astrbot/pytest.ini tests/astrbot

$(ASTRBOT_VENV)/.astrbot:
	$(ASTRBOT_PYTHON) -m venv $(ASTRBOT_VENV)
	$(ASTRBOT_INSTALL) "astrbot~=4.29.3" pytest
	touch $@
