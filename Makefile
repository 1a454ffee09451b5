# Each target sets up what it needs in .venv. All that it takes is Python 3.15 or later.

RECENT = -c 'import sys; sys.exit(sys.version_info < (3, 15))'
PYTHON ?= $(shell for each in python3 python python3.15; do \
	if $$each $(RECENT) 2>/dev/null; then echo $$each; break; fi; done)
PYTEST = pytest -n auto --dist worksteal
HAS_PANGO = .venv/bin/python -c 'from catreport.render.outputs import has_pango; exit(not has_pango())'

.PHONY: demo test lowest coverage lint pango

demo: pango
	.venv/bin/catreport run configs/insect_sprays.yaml

test: .venv/dev-installed pango
	.venv/bin/$(PYTEST) $(ARGS)

# The quick tests, on the oldest version of each dependency that pyproject.toml allows. The test tools come second,
# so that they are recent.
lowest: .venv/dev-installed pango
	.venv/bin/uv venv --quiet --clear --python .venv/bin/python .venv-lowest
	.venv/bin/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable '.[sql,dask]'
	.venv/bin/uv pip install --quiet --python .venv-lowest --editable '.[test]'
	.venv-lowest/bin/python scripts/check-lowest.py
	.venv-lowest/bin/$(PYTEST) -m quick $(ARGS)

# In one process. What runs only in a worker or a subprocess counts as missed.
coverage: .venv/dev-installed pango
	.venv/bin/coverage run -m pytest $(ARGS)
	.venv/bin/coverage report

lint: .venv/dev-installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

pango: .venv/installed
	@$(HAS_PANGO) || sh scripts/install-pango.sh || echo "Pango could not be installed; see docs/formats.md."

.venv/bin/pip:
	@test -n "$(PYTHON)" || { echo "No Python 3.15 or later was found. Name one: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/bin/pip
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev-installed: .venv/installed
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
