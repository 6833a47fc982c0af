"""Tables, figures and the page. Each is rebuilt from predictions in a moment."""


rule table1:
    """Count each dataset's posts, beside the paper's, and the rows that were dropped."""
    input:
        splits=for_each(rules.split.output.posts, DATASETS),
        counts=for_each(rules.split.output.counts, DATASETS),
    output:
        table=f"{RESULTS}/table1.csv",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/table1.log",
    resources:
        **resources_for(),
    script:
        "../scripts/reddit_tables.py"


rule comparison:
    """Table 3 or 4: each model's accuracy and macro F1 on each dataset."""
    input:
        unpack(lambda wildcards: trained(getattr(TABLES, wildcards.table))),
    output:
        table=f"{RESULTS}/{{table}}.csv",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/comparison/{{table}}.log",
    wildcard_constraints:
        table="table3|table4",
    resources:
        **resources_for(),
    script:
        "../scripts/reddit_tables.py"


rule scores:
    """Every metric of each model, with its interval and a test against the reference."""
    input:
        unpack(lambda wildcards: trained(*rows_of(wildcards.table))),
    output:
        table=f"{RESULTS}/{{table}}.csv",
    params:
        preset=PRESET,
        resamples=PARAMS.report.resamples,
        reference=lambda wildcards: reference_of(wildcards.table),
    log:
        f"{LOGS}/scores/{{table}}.log",
    wildcard_constraints:
        table="scores|variants|ingredients|detectors",
    resources:
        **resources_for(),
    script:
        "../scripts/reddit_tables.py"


rule validation:
    """Every metric on the validation posts, for tuning without sight of the test set."""
    input:
        **trained(COMPARED),
    output:
        table=f"{RESULTS}/validation.csv",
        metrics=f"{RESULTS}/validation.json",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/validation.log",
    resources:
        **resources_for(),
    script:
        "../scripts/reddit_tables.py"


rule predictions:
    """Gather every model's test predictions in one table."""
    input:
        **trained(COMPARED),
    output:
        table=f"{RESULTS}/predictions.parquet",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/predictions.log",
    resources:
        **resources_for(),
    script:
        "../scripts/reddit_tables.py"


rule transfer_table:
    """Show how each detector does on the datasets that it was not trained on."""
    input:
        scores=runs(rules.transfer.output.scores, TABLES.detectors, SOURCES, slice(1)),
    output:
        table=f"{RESULTS}/transfer.csv",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/transfer_table.log",
    resources:
        **resources_for(),
    script:
        "../scripts/reddit_tables.py"


rule examples:
    """Tables 5 and 6: CSDM's attention over sarcastic comments, and its surest mistakes."""
    input:
        predictions=runs(rules.train.output.predictions, ["csdm"], seeds=slice(1)),
        detectors=runs(rules.train.output.detector, ["csdm"], seeds=slice(1)),
        splits=for_each(rules.split.output.posts, DATASETS),
    output:
        table5=f"{RESULTS}/table5.html",
        table6=f"{RESULTS}/table6.csv",
        attention=f"{RESULTS}/attention.json",
    params:
        preset=PRESET,
        examples=PARAMS.report.examples,
    log:
        f"{LOGS}/examples.log",
    resources:
        **resources_for(mem_mb=1200),
    script:
        "../scripts/examples.py"


rule tweet_counts:
    """Count each tweet dataset's posts, and the rows that were dropped."""
    input:
        pooled=for_each(rules.split.output.posts, POOLED),
        held_out=for_each(rules.split.output.posts, TWEETS),
        counts=for_each(rules.split.output.counts, [*POOLED, *TWEETS]),
    output:
        table=f"{RESULTS}/tweets_summary.csv",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/tweet_counts.log",
    resources:
        **resources_for(),
    script:
        "../scripts/twitter_tables.py"


rule classifier_tables:
    """Tables 8 to 11: each classifier on each set of features; and the features' ranks."""
    input:
        folds=each_fold(rules.fusion_fold.output.predictions),
        ranks=each_fold(rules.fusion_fold.output.ranking),
    output:
        lexical=f"{RESULTS}/table8.csv",
        fused=f"{RESULTS}/table9.csv",
        pearson=f"{RESULTS}/table10.csv",
        information_gain=f"{RESULTS}/table11.csv",
        ranking=f"{RESULTS}/ranking.csv",
    params:
        preset=PRESET,
        vectors=lambda wildcards: VECTORS,
        resamples=PARAMS.report.resamples,
        stage1=TRIED["stage1"],
    log:
        f"{LOGS}/classifier_tables.log",
    resources:
        **resources_for(),
    script:
        "../scripts/twitter_tables.py"


rule table12:
    """Compare the two-stage model with its baselines."""
    input:
        folds=table12_folds(),
    output:
        table=f"{RESULTS}/table12.csv",
    params:
        preset=PRESET,
        vectors=lambda wildcards: VECTORS,
        resamples=PARAMS.report.resamples,
    log:
        f"{LOGS}/table12.log",
    resources:
        **resources_for(),
    script:
        "../scripts/twitter_tables.py"


rule ablation:
    """Show what leaving out each feature group costs."""
    input:
        folds=each_fold(rules.fusion_fold.output.predictions),
        ablated=each_fold(rules.ablation_fold.output.predictions),
    output:
        table=f"{RESULTS}/ablation.csv",
    params:
        preset=PRESET,
        vectors=lambda wildcards: VECTORS,
        resamples=PARAMS.report.resamples,
    log:
        f"{LOGS}/ablation.log",
    resources:
        **resources_for(),
    script:
        "../scripts/twitter_tables.py"


rule figures:
    """Figures 3 to 5: Tables 8, 9 and 12 as bars."""
    input:
        tables=results("table8.csv", "table9.csv", "table12.csv"),
    output:
        figure3=f"{RESULTS}/figure3.png",
        figure4=f"{RESULTS}/figure4.png",
        figure5=f"{RESULTS}/figure5.png",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/figures.log",
    resources:
        **resources_for(),
    script:
        "../scripts/twitter_tables.py"


rule audit:
    """Look for leaks in each dataset, as it was read and as the models meet it."""
    input:
        read=for_each(rules.ingest.output.posts, SOURCES),
        used=for_each(rules.split.output.posts, SOURCES),
    output:
        table=f"{RESULTS}/audit.csv",
    params:
        preset=PRESET,
        marks=PARAMS.marks.settings(),
        labelling={name: PARAMS.split_for(TWEETS[name]).settings() for name in TWEETS},
    log:
        f"{LOGS}/audit.log",
    resources:
        **resources_for(),
    script:
        "../scripts/audit.py"


rule metrics:
    """Write the test figures that `dvc metrics diff` compares."""
    input:
        **trained(COMPARED),
        table12=rules.table12.output if TWEETS else [],
    output:
        metrics=f"{RESULTS}/metrics.json",
    params:
        preset=PRESET,
    log:
        f"{LOGS}/metrics.log",
    resources:
        **resources_for(),
    script:
        "../scripts/overview.py"


rule curves:
    """Find each dataset's winner, and each model's ROC, calibration and learning curves."""
    input:
        **trained(COMPARED),
        folds=table12_folds(),
    output:
        winners=f"{RESULTS}/winners.csv",
        roc=f"{RESULTS}/roc.csv",
        calibration=f"{RESULTS}/calibration.csv",
        learning=f"{RESULTS}/learning.csv",
    params:
        preset=PRESET,
        resamples=PARAMS.report.resamples,
    log:
        f"{LOGS}/curves.log",
    resources:
        **resources_for(),
    script:
        "../scripts/overview.py"


rule typeset:
    """Set the papers' tables in Markdown and LaTeX."""
    input:
        tables=paper_tables(),
    output:
        markdown=f"{RESULTS}/tables.md",
        latex=f"{RESULTS}/tables.tex",
    params:
        preset=PRESET,
        data=about.describe_data(PARAMS),
    log:
        f"{LOGS}/typeset.log",
    resources:
        **resources_for(),
    script:
        "../scripts/page.py"


rule page:
    """Gather everything in report.html."""
    input:
        **trained(COMPARED),
        folds=table12_folds(),
        splits=for_each(rules.split.output.posts, [*DATASETS, *POOLED]),
        tables=[*paper_tables(), *rules.curves.output, *rules.audit.output],
        features=results("ranking.csv", "ablation.csv") if TWEETS else [],
        attention=rules.examples.output.attention if "csdm" in COMPARED else [],
    output:
        page=f"{RESULTS}/report.html",
    params:
        preset=PRESET,
        data=about.describe_data(PARAMS),
        parameters=about.describe_parameters(PARAMS, SHOWN),
        descriptions=about.describe_models(PARAMS, SHOWN),
    log:
        f"{LOGS}/page.log",
    resources:
        **resources_for(),
    script:
        "../scripts/page.py"
