from pathlib import Path

import pandas as pd

from sarcflow.evaluation import metrics
from sarcflow.models.detector import Detector
from sarcflow.pipeline.jobs import Job, one_each, run
from sarcflow.posts import labels, read_posts, thread_of
from sarcflow.registry import add_project_models


def transfer(job: Job) -> None:
    """Score each dataset's test rows with one detector, at the threshold that it came with."""
    add_project_models()
    detector = Detector.load(Path(job.input.detector), job.params.device)
    rows = []
    for name, split in one_each(job.input.splits).items():
        posts = read_posts(split)
        test = posts[posts["split"] == "test"]
        # Corpora overlap, so a test text of one may be a training text of another.
        test = test[~(detector.saw(test, "train") | detector.saw(test, "validation"))]
        row = {"tested_on": name, "posts": len(test)}
        if len(test):
            truth, scores = labels(test).to_numpy(), detector.score(test)
            flagged = scores >= (thresholds := detector.thresholds(test))
            counts = metrics.by_thread(metrics.outcomes(truth, flagged)[None], thread_of(test))
            low, high = metrics.interval(metrics.macro_f1, counts, job.params.resamples)
            row |= metrics.summary(truth, scores, thresholds)
            row |= {"macro_f1_low": low, "macro_f1_high": high}
            row |= {"sarcastic_share": truth.mean(), "flagged_share": flagged.mean()}
        rows.append(row)
    pd.DataFrame(rows).to_parquet(job.output.scores, index=False)


run(snakemake, transfer)
