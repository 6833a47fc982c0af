#!/usr/bin/env bash
# Run the quick tests on the `lowest-direct` or the `highest` versions that pyproject.toml allows.
# A deprecation that our own code sets off is an error. Further arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
resolution=${1:?lowest-direct or highest}
shift

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
uv venv --quiet --python python "$scratch"
export VIRTUAL_ENV=$scratch
uv pip install --quiet --resolution "$resolution" --editable .
uv pip install --quiet hypothesis playwright pytest pytest-xdist

# pip has none of gensim, spaCy's English model and Enchant, so the conda environment lends them.
prefix=$(python -c "import sys; print(sys.prefix)")
site='import sysconfig; print(sysconfig.get_path("purelib"))'
ln -s "$(python -c "$site")"/{gensim,en_core_web_sm}* "$("$scratch/bin/python" -c "$site")"
ln -s "$prefix"/lib/libenchant-2.* "$prefix/lib/enchant-2" "$scratch/lib/"
mkdir -p "$scratch/share"
ln -s "$prefix/share/hunspell_dictionaries" "$scratch/share/"

uv pip freeze | grep -E '^(numpy|pandas|scikit-learn|snakemake|torch|transformers)==' | xargs
PATH=$scratch/bin:$PATH pytest -n 2 -m "not slow" "$@" \
  -o "filterwarnings=error::FutureWarning
error::DeprecationWarning:sarcflow"
