PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-all lint

demo: .venv/installed
	$(BIN)/kettleon demo

test: .venv/installed-test
	$(BIN)/pytest -n auto

# Adds the tests that need Chromium, a real Home Assistant or some minutes.
test-all: .venv/installed-test
	$(BIN)/pytest -n auto -m ""

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-test: .venv/installed
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

.venv/installed-lint: .venv/installed-test
	$(BIN)/pip install --quiet --editable '.[lint]'
	touch $@
