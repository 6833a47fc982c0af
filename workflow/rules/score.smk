"""Scoring large files in parts, so that a cluster can share them out. See `score` in a preset."""


rule divide_file:
    """Deal a file's posts into parts."""
    input:
        raw=lambda wildcards: TO_SCORE[wildcards.file],
    output:
        parts=[f"{RUN}/scoring/{{file}}/posts/part{part}.parquet" for part in PARTS],
    params:
        reading=reading_of,
    log:
        f"{LOGS}/divide_file/{{file}}.log",
    wildcard_constraints:
        file=one_of(TO_SCORE),
    resources:
        **resources_for(mem_mb=1500),
    script:
        "../scripts/score.py"


rule score_part:
    """Score one part with the preset's detector."""
    input:
        posts=f"{RUN}/scoring/{{file}}/posts/part{{part}}.parquet",
        detector=lambda wildcards: str(folder_of(SCORING.detector)),
    output:
        verdicts=f"{RUN}/scoring/{{file}}/verdicts/part{{part}}.parquet",
    params:
        threshold=SCORING.threshold,
        device=PARAMS.device,
    log:
        f"{LOGS}/score_part/{{file}}/part{{part}}.log",
    wildcard_constraints:
        file=one_of(TO_SCORE),
        part=one_of(map(str, PARTS)),
    resources:
        **resources_for(mem_mb=3000, table_growth=0, least_minutes=240),
    script:
        "../scripts/score.py"


rule join_scores:
    """Write the file's own rows, in order, with their scores."""
    input:
        raw=lambda wildcards: TO_SCORE[wildcards.file],
        verdicts=expand(rules.score_part.output.verdicts, part=PARTS, allow_missing=True),
    output:
        scored=f"{RESULTS}/scored/{{file}}.{SCORING.to}",
    params:
        reading=reading_of,
    log:
        f"{LOGS}/join_scores/{{file}}.log",
    wildcard_constraints:
        file=one_of(TO_SCORE),
    resources:
        **resources_for(mem_mb=1500, table_growth=0),
    script:
        "../scripts/score.py"
