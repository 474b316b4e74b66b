PYTHON ?= python3
VENV ?= .venv
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(SCRIPTS)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: report library test test-install lint soundness benchmark clean

report: $(VENV)/.installed
	$(BIN)/proofbook audit

# Stores the toolbox's statements and proofs as the data that the prover reads.
library: $(VENV)/.installed
	$(BIN)/python -m proofbook.runner.library
	$(BIN)/python docs/make_reference.py

test: lint
	$(BIN)/python -m pytest -n 2 --dist loadgroup

# Installs the last commit from a git URL, with the newest dependencies, and audits away from the checkout.
test-install:
	set -e; home=$$(mktemp -d); trap 'rm -rf "$$home"' EXIT; $(PYTHON) -m venv "$$home/venv"; cd "$$home"; \
	venv/$(SCRIPTS)/python -m pip install --quiet "git+file://$(CURDIR)"; \
	venv/$(SCRIPTS)/proofbook audit; venv/$(SCRIPTS)/proofbook recheck report

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

soundness: $(VENV)/.installed
	$(BIN)/python -m tests.soundness

benchmark: $(VENV)/.installed
	$(INSTALL) --editable ".[benchmark]"
	$(BIN)/python -m benchmarks

clean:
	rm -rf $(VENV) dist proofbook-report .mypy_cache .ruff_cache .pytest_cache .hypothesis

$(VENV)/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('proofbook needs Python 3.11 or later: try make PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) --editable ".[dev,pdf]"
	@touch $@
