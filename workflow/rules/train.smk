"""Models that are trained once, and tested on held-out posts."""


rule train:
    """Train one model on one dataset with one seed, and score its held-out posts."""
    input:
        unpack(lambda wildcards: inputs_of(model_of(wildcards), wildcards.dataset)),
    output:
        detector=directory(f"{RUN}/models/{{dataset}}/{{model}}/seed{{seed}}/detector"),
        predictions=f"{RUN}/models/{{dataset}}/{{model}}/seed{{seed}}/predictions.parquet",
        training=f"{RUN}/models/{{dataset}}/{{model}}/seed{{seed}}/training.json",
    params:
        chain=lambda wildcards: chain_of(model_of(wildcards)),
        hardware=hardware_for(model_alone),
        source=lambda wildcards: SOURCES[wildcards.dataset].source,
    log:
        f"{LOGS}/train/{{dataset}}/{{model}}/seed{{seed}}.log",
    wildcard_constraints:
        dataset=one_of(SOURCES),
    priority: slowest_first
    threads: threads_for(model_alone)
    resources:
        **resources_for(model_alone),
    script:
        "../scripts/train.py"


rule transfer:
    """Score every dataset's test posts with a detector that was trained on one of them."""
    input:
        detector=rules.train.output.detector,
        splits=for_each(rules.split.output.posts, SOURCES),
    output:
        scores=f"{RUN}/models/{{dataset}}/{{model}}/seed{{seed}}/transfer.parquet",
    params:
        resamples=PARAMS.report.resamples,
        device=lambda wildcards: getattr(model_of(wildcards).step, "device", "cpu"),
        hardware=hardware_for(model_and_its_steps),
    log:
        f"{LOGS}/transfer/{{dataset}}/{{model}}/seed{{seed}}.log",
    threads: threads_for(model_and_its_steps)
    resources:
        **resources_for(model_and_its_steps),
    script:
        "../scripts/transfer.py"
