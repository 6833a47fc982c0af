# A Snakefile is not told its executor. With this, no job is sized by the submitting machine.
cluster: true
