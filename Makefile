ENV := $(CURDIR)/.conda
# Commands run as in the activated environment, without needing a shell that can activate it.
IN_ENV := PATH="$(ENV)/bin:$$PATH"
OWN_CONDA := $(CURDIR)/.micromamba/bin/micromamba
FOUND_CONDA := $(shell command -v micromamba || command -v mamba || command -v conda || echo "$${MAMBA_EXE:-$$CONDA_EXE}")
CONDA := $(or $(FOUND_CONDA),$(OWN_CONDA))
CORES ?= all

.PHONY: results test test-all test-slurm test-versions metrics-diff bench dag lint env

results: env
	@$(IN_ENV) python scripts/results.py --cores $(CORES) $(if $(PRESET),--preset $(PRESET))
	@echo
	@echo "Open results/report.html. To run snakemake and dvc yourself:"
	@echo '  export PATH="$$PWD/.conda/bin:$$PATH"'

test: env
	$(IN_ENV) pytest -n 2 -m "not slow"

test-all: test
	$(IN_ENV) pytest -n 2 --dist loadfile -m slow

# Needs root and Debian's Slurm. ARGS go to snakemake.
test-slurm: env
	$(IN_ENV) scripts/test_slurm.sh $(ARGS)

# The quick tests on the lowest, and then on the newest, versions that pyproject.toml allows.
test-versions: env
	$(IN_ENV) scripts/test_versions.sh lowest-direct
	$(IN_ENV) scripts/test_versions.sh highest

metrics-diff: env
	@$(IN_ENV) python scripts/metrics_diff.py --cores $(CORES) $(if $(BASE),--base $(BASE))

bench: env
	$(IN_ENV) python -m benchmarks $(ROWS)

dag: env
	$(IN_ENV) scripts/draw_dag.sh > docs/dag.svg

lint: env
	$(IN_ENV) ruff check .
	$(IN_ENV) ruff format --check .
	$(IN_ENV) mypy
	$(IN_ENV) actionlint
	$(IN_ENV) shellcheck .ci/run scripts/*.sh

env: .conda/.ready

.conda/.ready: environment.yml pyproject.toml scripts/build_env.sh | $(if $(FOUND_CONDA),,$(OWN_CONDA))
	@echo "Building the environment in .conda/, which takes a few minutes. See logs/environment.log."
	@rm -rf .conda && mkdir -p logs
	@scripts/build_env.sh "$(CONDA)" "$(ENV)" > logs/environment.log 2>&1 \
	  || { tail -n 25 logs/environment.log; exit 1; }
	@touch $@

$(OWN_CONDA):
	@echo "No conda tool was found, so micromamba is being installed in .micromamba/."
	@python3 -m pip install --quiet --target .micromamba/python py-rattler
	@PYTHONPATH=.micromamba/python python3 scripts/get_micromamba.py .micromamba
