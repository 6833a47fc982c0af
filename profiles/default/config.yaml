# Snakemake reads this by itself.
rerun-triggers: mtime # receipts say what changed, and put it in the timestamps
max-checksum-file-size: 0 # or an unchanged input would excuse a changed parameter
rerun-incomplete: true
scheduler: greedy # the default solves an integer program before every job
