# Each target sets up .venv by itself. To choose the interpreter: make PYTHON=/path/to/python3
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo contest test test-slow lint bench install

demo: $(VENV)/has-arena
	$(BIN)/arena run tournaments/examples/demo.toml

contest: $(VENV)/has-server
	$(BIN)/arena serve tournaments/examples/ladder.toml --out runs/contest $(ARGS)

test: $(VENV)/has-test
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not slow" $(ARGS)

test-slow: $(VENV)/has-test
	$(BIN)/python -m pytest -n 2 --dist loadfile -m slow $(ARGS)

bench: $(VENV)/has-test
	$(BIN)/python benchmarks/speed.py $(ARGS)

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

install: $(VENV)/has-arena

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "The arena needs Python 3.11 or newer, and found none." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-arena: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ $(VENV)/has-arena
