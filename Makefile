PYTHON ?= python3
NEWEST_PYTHON ?= python3.15
VENV ?= .venv
BIN = $(VENV)/bin
# A file's tests share servers and caches, so they stay in one process.
PYTEST = $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

.PHONY: app demo test test-fast check bounds-check docs release-check bench

app: $(VENV)/has-app
	$(BIN)/nx-treessl app $(ARGS)

demo: $(VENV)/has-core
	$(BIN)/nx-treessl demo

test: $(VENV)/has-dev
	@$(BIN)/python tests/support/browser.py
	$(PYTEST) -rs $(ARGS)

test-fast: $(VENV)/has-dev
	$(PYTEST) -m "not slow and not browser" $(ARGS)

check: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests of the compiled loops, which otherwise check no bounds.
LOOPS = generalized trees graph_kernel hard_graphs classify backend prepare community_kernels \
	communities layout reading_tables preconditioners seed_selection similarity_graph
bounds-check: $(VENV)/has-dev
	NUMBA_BOUNDSCHECK=1 $(PYTEST) $(foreach name,$(LOOPS),$(shell find tests -name test_$(name).py))

docs: $(VENV)/has-dev
	$(BIN)/mkdocs build --strict

# NEWEST_PYTHON is an interpreter of the newest version that our dependencies support.
release-check: $(VENV)/has-dev
	$(BIN)/python .ci/release.py $(NEWEST_PYTHON)

# DATA is the folder GRAPHS that docs/figures.md describes.
bench: $(VENV)/has-bench
	$(BIN)/python benchmarks/races.py $(DATA) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@
