#!/usr/bin/env bash
# Draw Snakemake's graph of rules as SVG, less each arrow that a longer path implies.
set -euo pipefail
cd "$(dirname "$0")/.."

# sed drops Snakemake's styling, and the arrows from a rule to itself.
snakemake --rulegraph --config preset=pol |
  sed -E '/^ *(node|edge|graph)\[/d; s/, color = .*\]/]/; /^[[:space:]]*([0-9]+) -> \1$/d' |
  tred |
  dot -Tsvg -Grankdir=LR -Granksep=0.25 -Gpad=0.15 -Ecolor=gray40 -Earrowsize=0.7 \
    -Nshape=box -Nstyle=rounded,filled -Ncolor=steelblue4 -Nfillcolor=aliceblue -Nfontname=sans-serif
