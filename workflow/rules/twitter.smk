"""The Twitter paper's cross-validation: a job for each fold of each experiment."""


rule fusion_fold:
    """Score one fold with each classifier of Tables 8 to 11, and rank its features."""
    input:
        unpack(nine_groups),
    output:
        predictions=f"{RUN}/folds/{{dataset}}/fusion/fold{{fold}}/predictions.parquet",
        ranking=f"{RUN}/folds/{{dataset}}/fusion/fold{{fold}}/ranking.parquet",
        tendencies=f"{RUN}/folds/{{dataset}}/fusion/fold{{fold}}/tendencies.parquet",
    params:
        chain=chain_of(TWO_STAGE)[:-1],
        folds=FOLDS,
        model=TRIED,
    log:
        f"{LOGS}/fusion_fold/{{dataset}}/fold{{fold}}.log",
    resources:
        **resources_for(mem_mb=600, table_growth=12),
    script:
        "../scripts/folds.py"


rule ablation_fold:
    """Score one fold without each feature group in turn, on the same first stage."""
    input:
        unpack(nine_groups),
        tendencies=rules.fusion_fold.output.tendencies,
    output:
        predictions=f"{RUN}/folds/{{dataset}}/ablation/fold{{fold}}/predictions.parquet",
    params:
        chain=chain_of(TWO_STAGE)[:-1],
        folds=FOLDS,
        model=TRIED,
    log:
        f"{LOGS}/ablation_fold/{{dataset}}/fold{{fold}}.log",
    resources:
        **resources_for(mem_mb=600, table_growth=12),
    script:
        "../scripts/folds.py"


rule baselines_fold:
    """Score one fold with the baselines of Table 12."""
    input:
        unpack(nine_groups),
    output:
        predictions=f"{RUN}/folds/{{dataset}}/baselines/fold{{fold}}/predictions.parquet",
    params:
        chain=chain_of(TWO_STAGE)[:-1],
        folds=FOLDS,
        baselines=PARAMS.twitter.baselines.settings(),
        classifiers=TRIED["classifiers"],
        seed=FIRST_SEED,
    log:
        f"{LOGS}/baselines_fold/{{dataset}}/fold{{fold}}.log",
    resources:
        **resources_for(mem_mb=600, table_growth=12),
    script:
        "../scripts/folds.py"


rule model_fold:
    """Train any model, with all its steps, on the other folds, and score this one."""
    input:
        posts=f"{RUN}/posts/{{dataset}}.pooled/split.parquet",
        named_files=lambda wildcards: raw.files_read_by(*model_and_its_steps(wildcards)),
    output:
        predictions=f"{RUN}/folds/{{dataset}}/models/{{model}}/fold{{fold}}/predictions.parquet",
    params:
        chain=lambda wildcards: chain_of(model_of(wildcards)),
        hardware=hardware_for(model_and_its_steps),
        folds=FOLDS,
        validation_share=PARAMS.split.validation_share,
    log:
        f"{LOGS}/model_fold/{{dataset}}/{{model}}/fold{{fold}}.log",
    threads: threads_for(model_and_its_steps)
    resources:
        **resources_for(model_and_its_steps),
    script:
        "../scripts/model_fold.py"


rule export:
    """Write all nine feature groups of every tweet, as Parquet and for Weka."""
    input:
        unpack(nine_groups),
    output:
        parquet=f"{RESULTS}/features/{{dataset}}.parquet",
        arff=f"{RESULTS}/features/{{dataset}}.arff",
    params:
        chain=chain_of(TWO_STAGE)[:-1],
        terms=TRIED["terms_per_class"],
        description=lambda wildcards: f"{wildcards.dataset}; preset {PRESET}; word vectors: {VECTORS}",
    log:
        f"{LOGS}/export/{{dataset}}.log",
    resources:
        **resources_for(mem_mb=600, table_growth=12),
    script:
        "../scripts/export.py"
