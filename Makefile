PYTHON ?= python3
PIP = -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: serve test lint bench openapi pins

# Pass options like this: make serve ARGS="--port 9000"
serve: .venv/installed
	@exec .venv/bin/demandpool serve $(ARGS)

test: .venv-dev/installed
	.venv-dev/bin/pytest $(or $(ARGS),-n 2 --dist loadgroup)

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports

# The product is timed in the environment that users get; the baselines need the developers'.
bench: .venv/installed .venv-dev/installed
	.venv-dev/bin/python -m benchmarks $(ARGS)

openapi: .venv-dev/installed
	.venv-dev/bin/python -m api.app > openapi.yaml

pins:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

.venv/installed: EXTRAS =
.venv-dev/installed: EXTRAS = [dev]
.venv/installed .venv-dev/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "demandpool needs Python 3.11 or later")'
	@echo "Installing Python packages into $(@D)"
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/python $(PIP) --editable '.$(EXTRAS)'
	@touch $@
