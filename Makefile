PYTHON ?= python3
BIN := .venv/bin
# Not in the lock file, because what it depends on differs from one build of it to the next.
TORCH ?= torch==2.13.0

.PHONY: demo test check lock kibana

demo: .venv/installed
	$(BIN)/logwarden demo

test: .venv/installed-dev
	$(BIN)/pytest

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Needs uv.
lock:
	uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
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
	$(BIN)/pip install --quiet --requirement requirements.lock $(TORCH) --editable '.[neural]'
	touch $@
