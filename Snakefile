"""Posts in, the papers' tables out. docs/pipeline.md describes the rules and what reruns."""

from snakemake.utils import min_version

min_version("9.27")


configfile: "params.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/preprocess.smk"
include: "workflow/rules/embed.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/twitter.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/starter.smk"
include: "workflow/rules/dvc.smk"


rule all:
    """Every result that applies to this preset and these tables."""
    default_target: True
    input:
        default_results() if SOURCES else [],
        scored_files(),


check_receipts()
