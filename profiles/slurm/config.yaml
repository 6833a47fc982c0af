# snakemake --profile profiles/slurm. docs/cluster.md explains these settings.
executor: slurm
configfile: profiles/slurm/cluster.yaml
jobs: 100 # queued or running at once
max-threads: 16 # the cores that `threads: all` stands for; encoders take half
retries: 2 # with twice, then three times, the memory and run time
latency-wait: 60 # seconds for a shared file system to show a job's output
keep-going: true

# Without these, the plugin takes the cluster's default partition and guesses your account.
# default-resources:
#   slurm_partition: compute
#   slurm_account: my-project

# resources:
#   gpu: 4 # GPU jobs at once; none are asked for otherwise, unless params.yaml has `device: cuda`
#   runtime: 2880 # the most minutes that a job may ask for: your partition's limit
#   mem_mb: 120000 # likewise
