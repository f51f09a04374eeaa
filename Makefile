PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile
# Tests that kill processes, start servers of their own or walk every tab: minutes between them.
DRILLS := tests/api/test_cluster.py tests/cli/test_fitting_processes.py \
	tests/study/test_jobs.py tests/study/test_nothing_lost.py \
	tests/browser/test_reports.py tests/browser/test_shared_office.py tests/browser/test_studies.py \
	tests/browser/test_text_stays_text.py tests/browser/test_vietnamese.py

.PHONY: run test drills lint messages bench pins

run: .venv/.run
	$(BIN)/satpred

test: .venv/.dev
	$(PYTEST) $(addprefix --ignore=,$(DRILLS))

drills: .venv/.dev
	$(PYTEST) $(DRILLS)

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

# Pins what is installed now: run it once the tests pass on new versions.
pins: .venv/.dev
	$(BIN)/uv pip freeze -q -p $(BIN)/python --exclude-editable > .venv/installed.txt
	$(BIN)/uv pip compile -q pyproject.toml -c .venv/installed.txt --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make pins" > requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt -e .
	touch $@

.venv/.dev: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt -e '.[dev]'
	touch $@ .venv/.run
