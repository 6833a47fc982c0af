"""Vectors, and the features that models read."""


rule corpora:
    """Gather each user's and each forum's training comments."""
    input:
        unpack(step_inputs("corpora")),
    output:
        users=f"{RUN}/corpora/{{dataset}}/users.parquet",
        forums=f"{RUN}/corpora/{{dataset}}/forums.parquet",
    params:
        chain=step_chain("corpora"),
    log:
        f"{LOGS}/corpora/{{dataset}}.log",
    resources:
        **resources_for(step("corpora")),
    script:
        "../scripts/fit_step.py"


rule doc2vec:
    """Learn a vector for each user and each forum."""
    input:
        unpack(step_inputs("doc2vec")),
    output:
        users=f"{RUN}/embeddings/{{dataset}}/users.parquet",
        forums=f"{RUN}/embeddings/{{dataset}}/forums.parquet",
    params:
        chain=step_chain("doc2vec"),
    log:
        f"{LOGS}/doc2vec/{{dataset}}.log",
    resources:
        **resources_for(step("doc2vec")),
    script:
        "../scripts/fit_step.py"


rule word_vectors:
    """Train fastText on one form of the text, or read published vectors."""
    input:
        unpack(step_inputs("word_vectors.{form}")),
    output:
        words=f"{RUN}/embeddings/{{dataset}}/{{form}}/words.parquet",
    params:
        chain=step_chain("word_vectors.{form}"),
    log:
        f"{LOGS}/word_vectors/{{dataset}}/{{form}}.log",
    wildcard_constraints:
        form=one_of(STEPS[name].form for name in STEPS if name.startswith("word_vectors.")),
    resources:
        **resources_for(step("word_vectors.{form}")),
    script:
        "../scripts/fit_step.py"


rule features:
    """Write a matrix that models read: word ids, parses, frozen encodings or counts."""
    input:
        unpack(step_inputs("{step}")),
    output:
        columns=f"{RUN}/features/{{dataset}}/{{step}}.parquet",
        fitted=directory(f"{RUN}/features/{{dataset}}/fitted/{{step}}"),
    params:
        chain=step_chain("{step}"),
        hardware=hardware_for(step("{step}")),
    log:
        f"{LOGS}/features/{{dataset}}/{{step}}.log",
    wildcard_constraints:
        step=one_of(name for name in STEPS if step_name(STEPS[name].step) not in STEPS_WITH_RULES),
    threads: threads_for(step("{step}"))
    resources:
        **resources_for(step("{step}")),
    script:
        "../scripts/fit_step.py"
