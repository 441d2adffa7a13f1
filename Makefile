PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: demo test lint docs reports benchmark

# The examples are wrong on purpose, so findings are not a failure here.
demo: $(INSTALLED)
	$(BIN)/verify audit examples --exit-zero

test: $(INSTALLED)
	$(BIN)/pytest -n auto

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/verify rule --all > docs/rules.md

reports: $(INSTALLED)
	rm -rf reports/figures
	$(BIN)/verify report examples --output reports

benchmark: $(INSTALLED)
	$(BIN)/python benchmarks/interfaces.py

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed: make PYTHON=python3.15")'
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
