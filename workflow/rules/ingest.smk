"""From raw files to a dataset's training, validation and test posts."""


rule download:
    """Fetch one file of a named corpus, or of published word vectors."""
    output:
        file=f"{DOWNLOADS}/{{name}}/{{file}}",
    log:
        f"{LOGS}/download/{{name}}/{{file}}.log",
    priority: BEFORE_TRAINING
    localrule: True
    script:
        "../scripts/download.py"


rule copy_raw:
    """Copy a dataset that lies elsewhere into data/raw/, where DVC versions it."""
    input:
        originals=lambda wildcards: RAW[wildcards.dataset].originals,
    output:
        folder=directory(f"{COPIES}/{PRESET}/{{dataset}}"),
    params:
        source=lambda wildcards: SOURCES[wildcards.dataset].source,
    log:
        f"{LOGS}/copy_raw/{{dataset}}.log",
    wildcard_constraints:
        dataset=one_of(name for name in RAW if RAW[name].originals),
    priority: BEFORE_TRAINING
    localrule: True
    script:
        "../scripts/copy_raw.py"


rule ingest:
    """Read a dataset into the post table, keeping every row."""
    input:
        raw=lambda wildcards: RAW[wildcards.dataset].files,
    output:
        posts=f"{RUN}/posts/{{dataset}}/read.parquet",
    params:
        reading=lambda wildcards: SOURCES[wildcards.dataset].reading(),
        path=lambda wildcards: str(RAW[wildcards.dataset].path),
    log:
        f"{LOGS}/ingest/{{dataset}}.log",
    wildcard_constraints:
        dataset=one_of(SOURCES),
    priority: BEFORE_TRAINING
    resources:
        **resources_for(mem_mb=2000),
    script:
        "../scripts/ingest.py"


rule split:
    """Drop, sample and hold out rows, and count them by reason."""
    input:
        posts=lambda wildcards: for_each(rules.ingest.output.posts, name_of(wildcards))[0],
    output:
        posts=f"{RUN}/posts/{{dataset}}/split.parquet",
        counts=f"{RUN}/posts/{{dataset}}/counts.json",
    params:
        split=lambda wildcards: PARAMS.split_for(SOURCES[name_of(wildcards)]).settings(),
        tweets=lambda wildcards: name_of(wildcards) in TWEETS,
        source=lambda wildcards: SOURCES[name_of(wildcards)].source,
    log:
        f"{LOGS}/split/{{dataset}}.log",
    priority: BEFORE_TRAINING
    resources:
        **resources_for(),
    script:
        "../scripts/split.py"
