PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: app demo test check docs release-check bench

app: $(VENV)/has-app
	$(BIN)/nx-treessl app $(ARGS)

demo: $(VENV)/has-core
	$(BIN)/nx-treessl demo

test: $(VENV)/has-dev
	@$(BIN)/python tests/browser.py
	$(BIN)/pytest -q -rs $(ARGS)

check: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/has-dev
	$(BIN)/mkdocs build --strict

release-check: $(VENV)/has-dev
	$(BIN)/python .ci/release.py

# DATA is a folder of labelled graphs, as docs/figures.md describes.
bench: $(VENV)/has-bench
	$(BIN)/python benchmarks/races.py $(DATA) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@
