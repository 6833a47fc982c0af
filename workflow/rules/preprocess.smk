"""The forms of the text."""


rule clean:
    """Take out entities, and the marks that give a label away."""
    input:
        unpack(step_inputs("clean")),
    output:
        columns=f"{RUN}/text/{{dataset}}/clean.parquet",
    params:
        chain=step_chain("clean"),
    log:
        f"{LOGS}/clean/{{dataset}}.log",
    priority: BEFORE_TRAINING
    resources:
        **resources_for(step("clean")),
    script:
        "../scripts/fit_step.py"


rule tokenize:
    """Split the clean text into tokens."""
    input:
        unpack(step_inputs("tokenize")),
    output:
        columns=f"{RUN}/text/{{dataset}}/tokens.parquet",
    params:
        chain=step_chain("tokenize"),
    log:
        f"{LOGS}/tokenize/{{dataset}}.log",
    resources:
        **resources_for(step("tokenize")),
    script:
        "../scripts/fit_step.py"


rule annotate:
    """Correct spelling, and find stop words, stems, lemmas and parts of speech."""
    input:
        unpack(step_inputs("annotate")),
    output:
        columns=f"{RUN}/text/{{dataset}}/annotations.parquet",
        fitted=directory(f"{RUN}/text/{{dataset}}/spelling"),
    params:
        chain=step_chain("annotate"),
    log:
        f"{LOGS}/annotate/{{dataset}}.log",
    resources:
        **resources_for(step("annotate")),
    script:
        "../scripts/fit_step.py"
