PYTHON ?= python3
BIN := .venv/bin
JS := .ci/js
TYPES := static/web/server-types.d.ts
FRESH_TYPES := .venv/server-types.d.ts
# Most of what is installed is never imported, and Python compiles the rest when it is.
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check --constraint requirements.lock

# Or each of the many processes that the tests start would compile the site again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run proxy test test-engine test-slow bench lint format types messages lock $(FRESH_TYPES)

run: .venv/.run
	$(BIN)/unosite serve $(ARGS)

# Caddy would take a last slash for a path, and reads other spellings differently from the site too.
# It installs nothing, since `make run` may be doing so at the same moment.
proxy:
	address=$$($(BIN)/python -c 'from unosite.environment import site_url; print(site_url())') && \
		UNO_SITE_URL=$$address exec caddy run --config docs/deploy/Caddyfile $(ARGS)

test: .venv/.test $(if $(ARGS),.venv/.test-slow)
	$(BIN)/pytest $(or $(ARGS),--numprocesses auto --dist loadgroup -m "not slow")

test-engine: .venv/.test
	$(BIN)/pytest tests/engine -m "not slow" --sqlite

IN_PARALLEL := --numprocesses auto --dist loadfile
# The second run repeats the database's tests on SQLite, but for the three longest, if `make test` has PostgreSQL.
HAS_NO_POSTGRES := from tests.support.services import Postgres; raise SystemExit(bool(Postgres.programs()))
test-slow: .venv/.test .venv/.test-slow tests/chat_apps/emulator/node_modules/.package-lock.json
	$(BIN)/pytest $(IN_PARALLEL) -m slow
	$(BIN)/python -c '$(HAS_NO_POSTGRES)' || $(BIN)/pytest $(IN_PARALLEL) --sqlite -m django_db \
		--ignore tests/fuzz/test_pages.py --ignore tests/web/test_who_may.py -k 'not five_hundred'

bench: .venv/.bench tests/bench/node/node_modules/.package-lock.json
	$(BIN)/python -m tests.bench $(ARGS)

lint: .venv/.lint $(JS)/node_modules/.package-lock.json $(FRESH_TYPES)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	UNO_DATA_DIR=.venv/data $(BIN)/unosite makemigrations --check --dry-run
	$(JS)/node_modules/.bin/biome ci --colors=off --config-path=$(JS) --error-on-warnings static
	diff -u $(TYPES) $(FRESH_TYPES) || { echo "$(TYPES) is stale. Run: make types"; exit 1; }
	$(JS)/node_modules/.bin/tsc --project $(JS)
	$(BIN)/djangofmt --check templates

format: .venv/.lint $(JS)/node_modules/.package-lock.json
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(JS)/node_modules/.bin/biome check --config-path=$(JS) --write static
	$(BIN)/djangofmt templates

types: $(FRESH_TYPES)
	cp $< $(TYPES)

$(FRESH_TYPES): .venv/.lint $(JS)/node_modules/.package-lock.json
	UNO_DATA_DIR=.venv/data $(BIN)/python $(JS)/schema.py > .venv/schema.json
	$(JS)/node_modules/.bin/json2ts .venv/schema.json $@ --no-additionalProperties \
		--bannerComment '// Generated from the Python declarations by `make types`. Do not edit.'

# Needs GNU gettext. The compiled catalogs are committed, so that running the site does not.
MESSAGES := --locale pt_BR --ignore .venv --ignore tests
messages: .venv/.run
	$(BIN)/unosite makemessages $(MESSAGES) --no-location --no-obsolete --no-wrap
	$(BIN)/unosite makemessages $(MESSAGES) --no-location --no-obsolete --no-wrap --domain djangojs
	$(BIN)/unosite compilemessages $(MESSAGES)

lock: | $(BIN)/pip
	@$(INSTALL) uv
	$(BIN)/uv pip compile --universal --all-extras --python-version 3.11 --no-header --no-annotate \
		--output-file requirements.lock pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing the site into .venv"
	@$(INSTALL) --editable .
	@touch $@

.venv/.test .venv/.test-slow .venv/.bench .venv/.lint: .venv/.%: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing the $* tools into .venv"
	@$(INSTALL) --editable '.[$*]'
	@touch $@

%/node_modules/.package-lock.json: %/package-lock.json
	npm ci --prefix $* --no-audit --no-fund
