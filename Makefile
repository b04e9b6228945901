# Every target sets up what it needs, from pinned versions, in .venv and node_modules.
# Settings: PYTHON (makes .venv), ARGS (passed on to build.py, pytest or the benchmarks).

PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --no-compile
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist worksteal
LOCK := $(BIN)/uv pip compile --quiet --directory requirements --universal --python-version 3.11 \
	--custom-compile-command "make lock"

# Only the modules that are used get compiled, and each just once.
unexport PYTHONDONTWRITEBYTECODE

SITE_TOOLS := .venv/.installed-oddsmith node_modules/.installed
TEST_TOOLS := $(SITE_TOOLS) .venv/.installed-test

.PHONY: serve build browsers test test-native test-firefox test-webkit lint format bench lock clean
# Two pips at once would corrupt .venv.
.NOTPARALLEL:

serve: $(SITE_TOOLS)
	$(BIN)/python build.py --serve $(ARGS)

build: $(SITE_TOOLS)
	$(BIN)/python build.py $(ARGS)

test: $(TEST_TOOLS)
	$(BIN)/python -m e2e.browsers
	$(PYTEST) $(ARGS)

# Installs those that are missing. Each test target also does that for its own.
browsers: $(TEST_TOOLS)
	ODDSMITH_BROWSER=chromium $(BIN)/python -m e2e.browsers
	ODDSMITH_BROWSER=firefox $(BIN)/python -m e2e.browsers
	$(BIN)/python -m e2e.webkit.browser

# All that needs neither a browser nor Node.
test-native: .venv/.installed-oddsmith .venv/.installed-test
	$(PYTEST) tests README.md docs --ignore tests/test_build.py $(ARGS)

# A sample of the cases, and the paths that differ between browsers.
test-firefox: export ODDSMITH_BROWSER = firefox
test-firefox: $(TEST_TOOLS)
	$(BIN)/python -m e2e.browsers
	$(PYTEST) e2e --sample $(ARGS)

# In one process, since WebKit keeps two cores busy while Python starts.
test-webkit: $(TEST_TOOLS)
	$(BIN)/python -m e2e.webkit.browser
	$(BIN)/python -m pytest e2e/webkit $(ARGS)

lint: $(TEST_TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(NODE_BIN)/biome check --error-on-warnings
	$(NODE_BIN)/tsc --project tsconfig.json
	$(NODE_BIN)/tsc --project tsconfig.workers.json

format: $(TEST_TOOLS)
	$(BIN)/ruff check --fix-only --quiet
	$(BIN)/ruff format
	$(NODE_BIN)/biome check --write

bench: $(TEST_TOOLS) .venv/.installed-bench
	$(BIN)/python -m e2e.browsers
	$(BIN)/python -m benchmarks $(ARGS)

# Keeps each pin that still fits; ARGS=--upgrade moves the Python ones to their newest releases.
lock: .venv/.installed-lock
	for name in lock build test bench; do $(LOCK) $(ARGS) $$name.in --output-file $$name.txt || exit 1; done
	npm install --package-lock-only

clean:
	rm -rf dist .cache .venv node_modules .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +

.venv/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "Oddsmith needs Python 3.11 or later, and '$(PYTHON)' is missing or older." >&2; \
		echo "Install it, or name another one: make $(MAKECMDGOALS) PYTHON=python3.13" >&2; exit 1; }
	@$(PYTHON) -m venv .venv || { \
		echo "Could not create .venv. On Debian or Ubuntu: sudo apt-get install python3-venv" >&2; exit 1; }
	@touch $@

.venv/.installed-%: requirements/%.txt .venv/.created
	$(PIP) --requirement $<
	@touch $@

.venv/.installed-oddsmith: pyproject.toml .venv/.installed-build
	$(PIP) --no-build-isolation --editable .
	@touch $@

node_modules/.installed: package.json package-lock.json
	@node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null && command -v npm >/dev/null || { \
		echo "Oddsmith needs Node.js 20 or later, with npm, to build the site. Install it and run make again." >&2; exit 1; }
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
