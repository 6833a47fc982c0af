"""Connects the rules to the plan, which knows each job's inputs, key and needs."""

import re
import sys
from pathlib import Path

from sarcflow.errors import SarcflowError
from sarcflow.pipeline import machine, timestamps
from sarcflow.pipeline.results import plan_run
from sarcflow.lazy import collect_garbage_rarely

collect_garbage_rarely()
machine.fix_cores(workflow.resource_settings.max_threads)
try:
    run = plan_run(config)
except SarcflowError as error:
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(1)

plan = run.plan
published = run.default | run.on_request
timestamps.mark_current(plan.jobs.values())

on_cluster = machine.submits_to_cluster(workflow.resource_settings.nodes)
for resource, limit in machine.limits(plan.params.device, on_cluster=on_cluster).items():
    if resource not in workflow.global_resources.keys():  # --resources has the last word
        workflow.register_resource(resource, limit)


def outputs_of(stage):
    """An output pattern that matches the stage's current jobs, so none runs under an old key."""
    paths = sorted(path.relative_to(plan.root).as_posix() for path in plan.outputs[stage])
    return f"{plan.root}/{{job,{'|'.join(map(re.escape, paths)) or '(?!)'}}}"


def job_of(wildcards):
    return plan.jobs[plan.root / wildcards.job]


def inputs_of(wildcards):
    return [str(path) for path in job_of(wildcards).inputs]


def report_of(wildcards):
    copy, job = Path("results", wildcards.file), published[wildcards.file]
    made, *news = timestamps.sources_of_copy(copy, job)
    return {"made": made, "news": news}


def gets_gpu(wildcards):
    limit = workflow.global_resources.get("gpu")
    return bool(job_of(wildcards).resources["gpu"] and (limit is None or limit.value != 0))


def memory_of(wildcards, attempt):
    """A job that is tried again may have run out of memory, or of time."""
    needed = machine.memory_mb(job_of(wildcards), gpu=gets_gpu(wildcards), on_cluster=on_cluster)
    return needed * attempt


def runtime_of(wildcards, threads, attempt):
    return machine.minutes(job_of(wildcards), threads, gpu=gets_gpu(wildcards)) * attempt
