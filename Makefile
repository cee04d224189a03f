PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: run test test-system test-lowest faults check schema lock bench train

run: $(VENV)/.run
	$(BIN)/ciub serve

test: $(VENV)/.test
	$(BIN)/pytest -n auto -m 'not system' $(ARGS)

test-system: $(VENV)/.test
	$(BIN)/pytest -n auto -m system $(ARGS)

test-lowest: $(VENV)/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip install --quiet --python build/lowest --resolution lowest-direct --editable '.[test]'
	build/lowest/bin/pytest -n auto $(ARGS)

faults: $(VENV)/.test
	$(BIN)/python -m tests.system.faults $(ARGS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: $(VENV)/.run
	$(BIN)/ciub schema > schema.graphql

lock: $(VENV)/.dev
	$(BIN)/uv pip compile pyproject.toml --quiet --extra postgres --extra opentelemetry --universal \
		--python-version 3.11 --generate-hashes --no-annotate --custom-compile-command "make lock" \
		--output-file requirements.lock $(ARGS)

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(ARGS)

train: $(VENV)/.train
	$(BIN)/python -m ciub.training $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("ciub needs Python 3.11 or later; try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.train $(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ $(VENV)/.run $(if $(filter dev,$*),$(VENV)/.test)
