"""The detectors that come with the package. They are built only when asked for."""


rule starter:
    """Train `starter` or `starter-large` on the public corpora."""
    input:
        unpack(starter_inputs),
    output:
        detector=directory(f"{RESULTS}/starters/{{model}}"),
    params:
        recipe=starter_recipe,
        chain=lambda wildcards: chain_of(starter_of(wildcards)),
        hardware=hardware_for(starter_alone),
    log:
        f"{LOGS}/starter/{{model}}.log",
    wildcard_constraints:
        model="starter|starter-large",
    threads: threads_for(starter_alone)
    resources:
        **resources_for(starter_alone, least_minutes=600),
    script:
        "../scripts/starter.py"
