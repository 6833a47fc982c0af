import time
from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.errors import SarcflowError
from sarcflow.files import write_json
from sarcflow.models.detector import Detector, model_of
from sarcflow.pipeline.jobs import Job, checkpoint_of, run
from sarcflow.pipeline.steps import gather, predictions
from sarcflow.step import fit_step


def train(job: Job) -> None:
    posts, chain = gather(job)
    model = model_of(chain)
    posts = model.divided(posts)
    validation, test = (posts[posts["split"] == part] for part in ("validation", "test"))
    if test.empty:
        raise SarcflowError(
            f"{job.params.source} has no test rows to score. Set split.test_share above 0."
        )
    if start := model.outside_data():
        start.check_test(test)
    model.checkpoint = checkpoint_of(job)
    started = time.perf_counter()
    fit_step(model, posts)
    seconds = time.perf_counter() - started + model.earlier_seconds
    detector = Detector.from_fitted(job.wildcards.model, chain, posts, job.params.source)
    detector.save(Path(job.output.detector))

    held = pd.concat([validation, test])
    scores = np.concatenate([detector.seen["validation_scores"], model.test_scores(test)])
    known_authors = posts.loc[posts["split"] == "train", "author"].dropna()
    predictions(held, scores, detector.thresholds(held)).assign(
        split=held["split"], pair=held["pair"], seen_author=held["author"].isin(known_authors)
    ).to_parquet(job.output.predictions, index=False)

    encoders = (getattr(step, "encoder", None) for step in chain.values())
    training = {
        "seconds": seconds,
        "learned_from": detector.trained_on["learned_from"],
        "encoder": next(filter(None, encoders), None),
        "outside_data": start and Path(start.name).name,
        "test_posts_in_outside_data": start and int(start.learned(test).sum()),
        "history": getattr(model, "history_", []),
    }
    write_json(Path(job.output.training), training)
    model.checkpoint.unlink(missing_ok=True)


run(snakemake, train)
