"""The run's parameters, and the functions that give a job its inputs and resources."""

import functools
import os
import re
import sys
from pathlib import Path

from sarcflow.chain import describe
from sarcflow.corpora.downloads import is_download
from sarcflow.errors import SarcflowError
from sarcflow.lazy import collect_garbage_rarely
from sarcflow.models.shipped import folder_of
from sarcflow.pipeline import about, machine, raw, receipts
from sarcflow.pipeline.raw import COPIES, DOWNLOADS, Raw, WorkflowParams, may_grow_unseen
from sarcflow.registry import add_project_models, step_name

collect_garbage_rarely()
values = dict(config)
RESULTS = values.pop("results", "results")
ON_CLUSTER = values.pop("cluster", False)
try:
    add_project_models()
    PARAMS = WorkflowParams.read(values)
    PRESET, DATASETS, TWEETS = PARAMS.preset, PARAMS.inputs.datasets, PARAMS.inputs.tweets
    SOURCES = DATASETS | TWEETS
    RAW = {name: Raw.of(SOURCES[name], COPIES / PRESET / name) for name in SOURCES}
    SCORING = PARAMS.inputs.score
    TO_SCORE = {name: source.files() for name, source in SCORING.files.items()}
except SarcflowError as error:
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(1)

RUN, LOGS = f"data/runs/{PRESET}", f"logs/{PRESET}"
POOLED = [f"{name}.pooled" for name in TWEETS]  # all the tweets, with none held out
TABLES, FIRST_SEED = PARAMS.tables, PARAMS.seeds[0]
# Every step that some model needs, by its name and form, as in `graphs.stems`.
STEPS = {
    link.name: link
    for model in PARAMS.models
    for link in [*PARAMS.link(model, FIRST_SEED).flatten().values()][:-1]
}
STEPS_WITH_RULES = ("clean", "tokenize", "annotate", "corpora", "doc2vec", "word_vectors")

for resource, limit in machine.limits(PARAMS.device, on_cluster=ON_CLUSTER).items():
    if resource not in workflow.global_resources.keys():  # --resources has the last word
        workflow.register_resource(resource, limit)
if workflow.is_main_process:
    gpus = workflow.global_resources.get("gpu")
    machine.fix(workflow.resource_settings.max_threads, has_gpu=gpus is None or gpus.value != 0)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of([*SOURCES, *POOLED]),
    model=one_of(PARAMS.models),
    seed=r"\d+",
    fold=r"\d+",


def name_of(wildcards):
    return wildcards.dataset.removesuffix(".pooled")


def for_each(files, datasets):
    return expand(files, dataset=datasets)


# Steps and models. Each says which steps it needs, so a new one takes no new rule.


def files_of(step, dataset):
    """The outputs, by name, of the job that fits this step."""
    name = step_name(step.step)
    maker = getattr(rules, name if name in STEPS_WITH_RULES else "features")
    wildcards = {"dataset": dataset, "form": step.form, "step": step.name}
    return {output: str(file).format(**wildcards) for output, file in maker.output.items()}


@functools.cache
def inputs_of(link, dataset):
    """The posts, the outputs of every step before this one, and the files that its settings name."""
    *before, _ = link.flatten().items()
    return {
        "posts": rules.split.output.posts.format(dataset=dataset),
        **{
            f"{key}:{output}": file
            for key, step in before
            for output, file in files_of(step, dataset).items()
        },
        "named_files": raw.files_read_by(link.step),
    }


@functools.cache
def chain_of(link):
    """The settings of a step and of all before it, with `like` and the defaults resolved."""
    return describe(link.chain())


def step_inputs(name):
    return lambda wildcards: inputs_of(STEPS[name.format(**wildcards)], wildcards.dataset)


def step_chain(name):
    return lambda wildcards: chain_of(STEPS[name.format(**wildcards)])


def step(name):
    return lambda wildcards: [STEPS[name.format(**wildcards)].step]


def model_of(wildcards):
    return PARAMS.link(wildcards.model, int(wildcards.get("seed", FIRST_SEED)))


def model_alone(wildcards):
    return [model_of(wildcards).step]


def model_and_its_steps(wildcards):
    return [*model_of(wildcards).chain().values()]


def runnable(models):
    return [model for model in dict.fromkeys(models) if PARAMS.can_run(model)]


def runs(files, models, datasets=DATASETS, seeds=slice(None)):
    """One of `train`'s outputs, for these models on each dataset and with each seed."""
    return [
        str(files).format(dataset=dataset, model=model, seed=seed)
        for model in runnable(models)
        for dataset in datasets
        for seed in PARAMS.seeds_for(model, SOURCES[dataset])[seeds]
    ]


def trained(models, datasets=DATASETS):
    outputs = rules.train.output
    return {
        "predictions": runs(outputs.predictions, models, datasets),
        "training": runs(outputs.training, models, datasets),
    }


# The Twitter paper. Every experiment reads the same features, and meets the same folds.

TWO_STAGE = PARAMS.link("two_stage", FIRST_SEED)
# The tables try every choice of these two, so changing them must not rerun a fold.
TRIED = TWO_STAGE.step.settings() | {"stage2": "rf", "selection": None}
FOLDS = {"folds": PARAMS.twitter.folds, "seed": PARAMS.split.seed}
VECTORS = Path(PARAMS.inputs.glove or "").name or "trained on the corpus"


def nine_groups(wildcards):
    return inputs_of(TWO_STAGE, f"{wildcards.dataset}.pooled")


def each_fold(files, **wildcards):
    return expand(files, dataset=TWEETS, **wildcards, fold=range(1, PARAMS.twitter.folds + 1))


def table12_folds():
    return [
        *each_fold(rules.fusion_fold.output.predictions),
        *each_fold(rules.baselines_fold.output.predictions),
        *each_fold(rules.model_fold.output.predictions, model=runnable(TABLES.table12)),
    ]


# Scoring files, and the starters.

PARTS = range(1, SCORING.parts + 1)


def reading_of(wildcards):
    return SCORING.files[wildcards.file].settings() | {"ignore_labels": True}


def own_detector():
    """The folder of the detector that scores, unless a rule of this run makes it."""
    folder = folder_of(SCORING.detector)
    is_made = any(folder.is_relative_to(made) for made in (RUN, RESULTS))
    return [folder] if TO_SCORE and not is_made else []


def scored_files():
    return expand(rules.join_scores.output, file=TO_SCORE)


def starter_of(wildcards):
    return PARAMS.link(PARAMS.starter.entry_of(wildcards.model), FIRST_SEED)


def starter_alone(wildcards):
    return [starter_of(wildcards).step]


def starter_inputs(wildcards):
    sources = PARAMS.starter.sources()
    teacher = PARAMS.starter.teacher_of(wildcards.model) or ""
    named, own = [*filter(is_download, sources)], [*filter(os.path.exists, [*sources, teacher])]
    return {
        "downloads": [file for name in named for file in raw.downloaded(name)],
        "named_files": [*own, *raw.files_read_by(*starter_alone(wildcards))],
    }


def starter_recipe(wildcards):
    """The part of params.yaml that training it reads."""
    name, chain = PARAMS.starter.entry_of(wildcards.model), starter_of(wildcards).chain()
    return {
        "starter": PARAMS.starter.settings(),
        "models": {name: PARAMS.resolved(name)},
        "steps": {step: PARAMS.steps[step] for step in PARAMS.steps if step in chain},
        "split": {"seed": PARAMS.split.seed},
        "seeds": [FIRST_SEED],
        "device": PARAMS.device,
    }


# Reports.


def table4_applies():
    """Not when Table 3 has none of the models that it takes apart."""
    kinds = [{type(PARAMS.link(m, FIRST_SEED).step) for m in t} for t in (TABLES.table3, TABLES.table4)]
    return bool(TABLES.table4) and (not TABLES.table3 or bool(kinds[0] & kinds[1]))


COMPARED = runnable(TABLES.table3 + TABLES.table4 * table4_applies()) if DATASETS else []
SHOWN = COMPARED + (runnable(["two_stage", *TABLES.table12]) if TWEETS else [])


def rows_of(table):
    """The models and the datasets of scores.csv, or of a table like it."""
    models = COMPARED if table == "scores" else runnable(getattr(TABLES, table))
    return models, SOURCES if table == "detectors" else DATASETS


def reference_of(table):
    """What a table's rows are tested against: its first, unless scores.csv has the reference."""
    models, _ = rows_of(table)
    has_reference = table == "scores" and PARAMS.report.reference in models
    return PARAMS.report.reference if has_reference else next(iter(models), "")


def results(*names):
    return [f"{RESULTS}/{name}" for name in names]


def paper_tables():
    reddit = [1, 3, *[4] * table4_applies()] if DATASETS else []
    twitter = range(8, 13) if TWEETS else []
    return results("scores.csv", *(f"table{number}.csv" for number in (*reddit, *twitter)))


def default_results():
    files = paper_tables() + results(
        *("table3.csv", "predictions.parquet", "metrics.json", "validation.json"),
        *("tables.md", "tables.tex", "report.html"),
    )
    if "csdm" in COMPARED:
        files += rules.examples.output
    if TWEETS:
        files += [*rules.figures.output, *results("tweets_summary.csv", "ranking.csv", "ablation.csv")]
        files += for_each(rules.export.output, TWEETS)
    return [*dict.fromkeys(map(str, files))]


def needed_from(*folders):
    """The steps' files in these folders of the run, of those that the default results need."""
    jobs = [(PARAMS.link(model, FIRST_SEED), dataset) for model in COMPARED for dataset in DATASETS]
    jobs += [(TWO_STAGE, dataset) for dataset in POOLED]
    files = {file for job in jobs for name, file in inputs_of(*job).items() if ":" in name}
    return sorted(file for file in files if Path(file).relative_to(RUN).parts[0] in folders)


def named_files():
    """The lexicons, vectors and local encoders that the default results read."""
    chains = (PARAMS.chain(model, FIRST_SEED) for model in SHOWN)
    return raw.files_read_by(*(step for chain in chains for step in chain.values()))


# Resources, and the order of jobs.

# The slowest models start first, so that quick jobs can fill the cores at the end. Before them come
# the rules that they wait for.
BEFORE_TRAINING = 1000


def slowest_first(wildcards):
    return machine.pace(model_alone(wildcards))


def threads_for(steps):
    return lambda wildcards: machine.needs(steps(wildcards))["threads"]


def hardware_for(steps):
    """A parameter, since another number of threads, or a GPU, rounds differently."""
    return lambda wildcards: machine.hardware(steps(wildcards))


def resources_for(steps=lambda wildcards: [], least_minutes=0, **more):
    """A job that is tried again may have run out of memory, or of time."""

    def need(wildcards):
        return machine.needs(steps(wildcards)) | more

    def memory(wildcards, input, attempt):
        return attempt * machine.memory_mb(need(wildcards), input, on_cluster=ON_CLUSTER)

    def minutes(wildcards, input, threads, attempt):
        estimate = machine.minutes(steps(wildcards), input, threads, need(wildcards)["gpu"])
        return attempt * max(estimate, least_minutes)

    return {
        "cpus": lambda wildcards, threads: threads,
        "gpu": lambda wildcards: need(wildcards)["gpu"],
        "mem_mb": memory,
        "runtime": minutes,
    }


def check_receipts():
    """Before Snakemake plans, tell it by their times which outputs are current."""
    # A download is final, and a rule with no output always runs.
    checked = [each for each in workflow.rules if each.output and each.name != "download"]
    for each in checked:
        each.set_input(receipts=str(receipts.CLOCK))
    if not workflow.is_main_process:
        return
    if receipts.lock():
        receipts.settle(checked, dict.fromkeys([COPIES / PRESET, RUN, RESULTS]))
    elif not workflow.output_settings.dryrun:
        print("Error: another run is working in this folder. Wait for it to end.", file=sys.stderr)
        sys.exit(1)
