PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# On Linux, PyPI's torch brings gigabytes of CUDA. `make TORCH_INDEX=` takes it from PyPI anyway.
ifeq ($(shell uname -s),Linux)
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
endif

.PHONY: install run test lint messages

install: .venv/installed

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
ifneq ($(TORCH_INDEX),)
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --retries 0 \
		--index-url $(TORCH_INDEX) $(shell grep '^torch==' requirements.txt) || \
		echo "torch did not install from $(TORCH_INDEX), so pip's usual index is next. Its build may be several GB." >&2
endif
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@

run: install
	@exec $(BIN)/python manage.py up --demo --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest $(TESTS)

# mypy and the migration check load the settings, which must not touch a real store.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	export MARKETPLACE_HOME=$$(mktemp -d) DATABASE_URL= REDIS_URL=; trap 'rm -rf "$$MARKETPLACE_HOME"' EXIT; \
	$(BIN)/mypy && $(BIN)/python manage.py makemigrations --check --dry-run

# Needs GNU gettext. Merges the source's strings into each translation, and compiles them.
messages: install
	export MARKETPLACE_HOME=$$(mktemp -d) DATABASE_URL= REDIS_URL=; trap 'rm -rf "$$MARKETPLACE_HOME"' EXIT; \
	$(BIN)/python manage.py makemessages --all --add-location file --no-obsolete -i tests -i benchmarks -i var && \
	$(BIN)/python manage.py compilemessages -i .venv -i var
