"""The targets of dvc.yaml's stages. Each asks for what the default results need of that stage."""


rule all_raw:
    """DVC's first stage: the raw files, with DVC's eye on any that lie elsewhere."""
    input:
        raw=[file for found in RAW.values() for file in found.files],
        named_files=named_files(),
        to_score=[*TO_SCORE.values(), *own_detector()],
    params:
        originals=[str(file) for found in RAW.values() for file in found.originals],
        may_grow=lambda wildcards: any(
            map(may_grow_unseen, [*SOURCES.values(), *SCORING.files.values()])
        ),
    log:
        f"{LOGS}/all_raw.log",
    localrule: True
    script:
        "../scripts/versioning.py"


rule all_text:
    """DVC's stage `prepare`: the posts, and the forms of their text."""
    input:
        for_each(rules.split.output, [*SOURCES, *POOLED]),
        needed_from("text"),


rule all_embeddings:
    """DVC's stage `embed`: corpora and vectors."""
    input:
        needed_from("corpora", "embeddings"),


rule all_features:
    """DVC's stage `featurize`: the matrices that models read."""
    input:
        needed_from("features"),


rule all_models:
    """DVC's stage `train`: every model and fold, and the validation figures."""
    input:
        rules.validation.output,
        table12_folds(),
        each_fold(rules.ablation_fold.output),


rule all_results:
    """DVC's stage `report`: the results, less those that an earlier run left behind."""
    input:
        results=default_results() + scored_files(),
    log:
        f"{LOGS}/all_results.log",
    localrule: True
    script:
        "../scripts/versioning.py"
