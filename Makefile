PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint docs constraints

demo: .venv/installed-local
	$(BIN)/holdless demo

# Most tests spend their time listening to a call, so more workers than cores pay off.
# tests/support/lanes.py shares them out.
# Hundreds start the command, which would compile itself each time where bytecode is not written.
test: .venv/installed-dev
	$(BIN)/python -m compileall -q holdless audio subagents gateway
	$(BIN)/python -m pytest tests/gateway/transports -m alone
	$(BIN)/python -m pytest --numprocesses 6 --dist loadgroup --no-loadscope-reorder -m 'not alone'

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes the lists in docs/reference, and the JSON Schemas, from the code.
docs: .venv/installed-dev
	$(BIN)/python -m manual

# Needs uv. Versions that are already pinned stay as they are.
constraints:
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Holdless needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed-local: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Holdless into .venv, which takes a minute or two."
	$(INSTALL) '.[local]'
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Holdless and its test tools into .venv."
	$(INSTALL) '.[local,temporal,dev]'
	@touch $@ .venv/installed-local
