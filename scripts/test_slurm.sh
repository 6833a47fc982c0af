#!/usr/bin/env bash
# Run the workflow on this machine and through Slurm, each in a scratch copy, and compare the results.
# Arguments go to both runs of snakemake.
set -euo pipefail
cd "$(dirname "$0")/.."
with_slurm=$PWD/scripts/with_slurm.sh
"$with_slurm" srun true # fail now, not after the local run

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for copy in local slurm; do
  mkdir "$scratch/$copy"
  cp -r --parents Snakefile params.yaml models workflow profiles src data/sample "$scratch/$copy"
done
export PYTHONPATH=$scratch/local/src
# A file of several batches, scored in parts by a detector that the same run trains.
python -c 'print("text", *(f"oh great. {n} more days of rain" for n in range(25_000)), sep="\n")' >"$scratch/posts.csv"
detector=data/runs/sample/models/pol_balanced/fast/seed1/detector
score="{detector: $detector, parts: 3, to: csv, files: {posts: {source: ../posts.csv}}}"
sed -i "s|^  sample:.*|&\n    score: $score|" "$scratch"/*/params.yaml
# Another number of threads would round differently.
options=("$@" --max-threads "$(nproc)")

# This run goes first because it downloads the encoder, and the other has no network.
cd "$scratch/local"
snakemake "${options[@]}" --cores all

cd "$scratch/slurm"
# shellcheck disable=SC2016
HF_HUB_OFFLINE=1 "$with_slurm" bash -c '
  snakemake "$@" && status=0 || status=$?
  squeue --states all --Format jobid:6,state:11,timeused:7,timelimit:11,numcpus:5,minmemory:11,tres-per-job:14,comment:90
  find .snakemake -path "*/slurm_logs/*.log" -exec tail --verbose --lines 30 {} + # of failed jobs
  exit $status
' - "${options[@]}" --profile profiles/slurm --retries 0 \
  --slurm-status-command squeue --slurm-init-seconds-before-status-checks 5

# The other reports hold timings.
cd "$scratch/local/results"
shopt -s nullglob
compared=(table*.csv metrics.jso[n] predictions.parque[t] scored/*.csv)
[ ${#compared[@]} -gt 0 ] || { echo "The run made no table to compare." >&2; exit 1; }
for file in "${compared[@]}"; do
  diff "$file" "$scratch/slurm/results/$file"
done
echo "The same through Slurm as on this machine: ${compared[*]}"
