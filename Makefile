PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DEV_READY := .venv/.dev-ready
# nbdev imports its processors from tools/.
export PYTHONPATH := $(CURDIR)
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt

.PHONY: run test export notebooks site check-site lab bench verify setup

run: $(READY)  ## Build a model from the built-in sample
	$(BIN)/lmguide build

test: setup  ## Lint, types, layers, generated files and tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.export --check
	$(BIN)/pytest

export: setup  ## Generate lmguide/, tests/ and README.md from nbs/
	$(BIN)/python -m tools.export

notebooks: export  ## Run the notebooks (or NB="...") and store their outputs
	$(BIN)/python -m tools.execute --save $(NB)
	$(BIN)/python -m tools.export

site: setup  ## Render the site into _docs/
	@command -v quarto >/dev/null || { echo "The site needs Quarto 1.9 or later on PATH: https://quarto.org/docs/get-started/" >&2; exit 1; }
	rm -rf _proc
	$(BIN)/nbdev-docs --n-workers 0
	$(BIN)/python -m tools.pages
	@echo "Read it with: $(BIN)/python -m http.server --bind 127.0.0.1 --directory _docs"

check-site: site  ## Open every page, and JupyterLab, in Chromium
	$(BIN)/python -m tools.check_site
	$(BIN)/python -m tools.check_lab

lab: setup  ## Open the notebooks in JupyterLab
	$(BIN)/jupyter lab nbs

bench: setup  ## Run the benchmarks (or BENCH="...") and record them in bench/results.json
	$(BIN)/python -m bench $(BENCH)
	$(BIN)/python -m tools.export

verify: setup  ## Run every chapter and widget, the full-size builds and the published results
	$(BIN)/python -m bench --no-save chapters builds fidelity published adapting

setup: $(DEV_READY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(READY): settings.ini constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

$(DEV_READY): settings.ini constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@ $(READY)
