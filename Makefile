PYTHON ?= python3
# Not the uv inside .venv, which it may have to replace.
UV ?= $(or $(shell command -v uv | grep -v '/\.venv/'),.uv/bin/uv)
BIN := .venv/bin
INSTALL := "$(UV)" pip install -q --compile-bytecode -p $(BIN)/python

.PHONY: run test lint messages bench pins

run: .venv/.run
	$(BIN)/satpred

test: .venv/.dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Adds new sentences to the Vietnamese catalogue, and drops those no longer used.
messages: .venv/.dev
	$(BIN)/python -m tests.messages

# TABLES is a folder of tables; see docs/performance.md.
TABLES ?= ../shared/data
bench: .venv/.dev
	$(BIN)/python -m compileall -q satpred
	$(BIN)/python -m benchmarks.against_peers $(TABLES)
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.correlations
	studies=$$(mktemp -d) && trap 'rm -r $$studies' EXIT \
		&& $(BIN)/python -m benchmarks.scale --keep $$studies \
		&& $(BIN)/python -m benchmarks.pages $$studies

# Moves every library to its latest release that suits the extras too, and pins it.
pins: .venv/.made
	$(INSTALL) --upgrade -e '.[dev]'
	"$(UV)" pip freeze -q -p $(BIN)/python --exclude-editable > .venv/installed.txt
	"$(UV)" pip compile -q pyproject.toml -c .venv/installed.txt --universal -p $(BIN)/python \
		--no-annotate --custom-compile-command "make pins" > requirements.txt

# From another folder: here, pyenv's python3 would insist on the version that uv is yet to fetch.
.uv/bin/uv:
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install -q --disable-pip-version-check uv

# uv finds the Python that .python-version names, and downloads it if there is none.
.venv/.made: .python-version | $(filter .uv/bin/uv,$(UV))
	"$(UV)" venv -q --clear .venv
	touch $@

.venv/.run: .venv/.made pyproject.toml requirements.txt
	@echo "Installing the libraries. This happens once."
	$(INSTALL) -r requirements.txt -e .
	touch $@

.venv/.dev: .venv/.made pyproject.toml requirements.txt
	$(INSTALL) -r requirements.txt -e '.[dev]'
	touch $@ .venv/.run
