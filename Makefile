PYTHON ?= python3
BIN := .venv/bin
# Not in the lock file, because what it depends on differs from one build of it to the next.
TORCH ?= torch==2.16.0

.PHONY: demo test neural check docs lock kibana

demo: .venv/installed
	$(BIN)/logwarden demo

test: .venv/installed-dev
	$(BIN)/pytest

# PyTorch is a 3 GB download, so `make test` leaves it to this target. mypy needs it too.
neural: .venv/installed-neural

check: .venv/installed-neural
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: .venv/installed
	$(BIN)/python docs/generate.py

# Needs uv.
lock:
	uv pip compile pyproject.toml --group dev --universal --python-version 3.15 --upgrade \
		--extra baselines --extra dask --extra pdf \
		--no-header --no-annotate --output-file requirements.lock

# Needs uv.
kibana:
	uv run --script kibana/build.py

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --requirement requirements.lock
	touch $@

.venv/installed-neural: .venv/installed-dev
	$(BIN)/pip install --quiet --constraint requirements.lock $(TORCH) --editable '.[neural]'
	touch $@
