"""`MODEL`, in a project: load the whole dataset `main`, train briefly, and print the speed."""

import sys
import time
from pathlib import Path

import numpy as np
import yaml
from sarcflow.pipeline.results import plan_run
from sarcflow.pipeline.tasks.step import gather

from sarcflow.step import fit_step

SECONDS, FEWEST_STEPS, MOST_STEPS, ENCODED_POSTS = 8, 12, 500, 1_000

plan = plan_run(yaml.safe_load(Path("params.yaml").read_bytes())).plan
job = plan.train("main", sys.argv[1], plan.params.seeds[0]).arguments
built = [str(step.folder) for step in job["before"] if step.output.exists()]
posts, chain = gather(str(job["split"].folder), built)

if encodings := plan.params.chain(sys.argv[1], 0).get("encodings"):
    chain["encodings"] = encodings
    encodings.transform(posts[:1])  # which loads the encoder
    started = time.perf_counter()
    some = np.stack(encodings.transform(posts[:ENCODED_POSTS])["encoding"])
    print(f"encodes {ENCODED_POSTS / (time.perf_counter() - started):,.0f} and", end=" ")
    posts["encoding"] = list(np.resize(some, (len(posts), some.shape[1])))

model, moments = job["step"].after(chain), []
loss = model.loss


def timed_loss(batch):
    moments.append(time.perf_counter())
    steps, seconds = len(moments) - 1, moments[-1] - moments[0]
    if steps >= MOST_STEPS or (steps >= FEWEST_STEPS and seconds > SECONDS):
        print(f"trains on {steps * model.batch_size / seconds:,.0f} posts a second")
        sys.exit()
    return loss(batch)


model.loss = timed_loss
fit_step(model, posts)
