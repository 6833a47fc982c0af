#!/usr/bin/env bash
# Build environment.yml with the given conda tool, in the given folder, and add what PyPI lacks.
set -euo pipefail
cd "$(dirname "$0")/.."
conda=${1:?micromamba, mamba or conda}
prefix=${2:?a folder}
forge=(--yes --override-channels --channel conda-forge)

"$conda" env create --yes --prefix "$prefix" --file environment.yml

# pip cannot build gensim for this Python. The NumPy and SciPy that it runs on stay pip's.
"$conda" install "${forge[@]}" --prefix "$prefix" --no-deps gensim=4.4

# spaCy's model is the same for any Python, but conda ties it to conda's own spaCy.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$conda" create "${forge[@]}" --prefix "$scratch/model" spacy-model-en_core_web_sm=3.8
site() { "$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }
cp -RL "$(site "$scratch/model")"/en_core_web_sm* "$(site "$prefix")"
