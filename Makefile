PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TEMPLATES := templates webmcp/templates
PRETTIER := npx --yes prettier@3.10.3 --print-width 100 --log-level warn '{,webmcp/}static/**/*.{css,js}'

.PHONY: run test press interop check format messages bench lock

run: $(VENV)/.runs
	$(BIN)/agentia demo $(ARGS)

test: $(VENV)/.tests
	scripts/install-test-programs $(BIN)
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not exploration' $(ARGS)

press: $(VENV)/.tests
	scripts/install-test-programs $(BIN)
	$(BIN)/pytest -q -n 2 -m exploration tests/pressing

interop: $(VENV)/.tests
	cd tests/interop && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	$(BIN)/pytest -q tests/interop $(ARGS)

check: $(VENV)/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint --check --quiet $(TEMPLATES)
	! grep -rnE --include='*.html' --include='*.txt' '^.{121,}' $(TEMPLATES)
	$(PRETTIER) --check
	$(BIN)/lint-imports
	$(BIN)/agentia check --fail-level WARNING
	$(BIN)/agentia makemigrations --check --dry-run
	$(BIN)/mypy

format: $(VENV)/.tests
	$(BIN)/ruff format .
	-$(BIN)/djlint --reformat --quiet $(TEMPLATES)
	$(PRETTIER) --write

messages: $(VENV)/.runs
	DJANGO_SETTINGS_MODULE=agentia.settings $(BIN)/python -m scripts.messages

bench: $(VENV)/.tests
	scripts/install-test-programs $(BIN)
	$(BIN)/python -m benchmarks $(if $(CATALOGUE),--catalogue '$(CATALOGUE)')

lock:
	uv pip compile --universal --python-version 3.11 --no-header --no-annotate --extra dev \
		pyproject.toml -o requirements.lock

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runs: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable .
	touch $@

$(VENV)/.tests: pyproject.toml requirements.lock | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@ $(VENV)/.runs
