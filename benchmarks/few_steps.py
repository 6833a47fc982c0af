"""`MODEL`, in a project: load the whole dataset `main`, train briefly, and print the speed."""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from sarcflow.params import Params, read_yaml
from sarcflow.posts import read_posts
from sarcflow.step import fit_step, with_columns

SECONDS, FEWEST_STEPS, MOST_STEPS, ENCODED_POSTS = 8, 12, 500, 1_000
RUN = Path("data", "runs", "bench")

params = Params.read(read_yaml(Path("params.yaml")))
links = params.link(sys.argv[1], params.seeds[0]).flatten()
chain = {key: link.step for key, link in links.items()}
posts = read_posts(RUN / "posts/main/split.parquet")
for key, link in links.items():
    link.step.after(chain)
    columns = {"clean": "text/main/clean", "tokenize": "text/main/tokens"}
    if (file := RUN / f"{columns.get(key, f'features/main/{link.name}')}.parquet").exists():
        posts = with_columns(posts, pd.read_parquet(file).drop(columns="id"))
    if key in ("doc2vec", "word_vectors"):
        link.step.load(RUN / "embeddings/main" / link.form)

if encodings := chain.get("encodings"):
    encodings.transform(posts[:1])  # which loads the encoder
    started = time.perf_counter()
    some = np.stack(encodings.transform(posts[:ENCODED_POSTS])["encoding"])
    print(f"encodes {ENCODED_POSTS / (time.perf_counter() - started):,.0f} and", end=" ")
    posts["encoding"] = list(np.resize(some, (len(posts), some.shape[1])))

model, moments, sizes = [*chain.values()][-1], [], []
loss = model.loss


def timed_loss(batch):
    """It counts posts, since a batch may come in parts."""
    moments.append(time.perf_counter())
    steps, seconds = sum(sizes) / model.batch_size, moments[-1] - moments[0]
    if steps >= MOST_STEPS or (steps >= FEWEST_STEPS and seconds > SECONDS):
        print(f"trains on {sum(sizes) / seconds:,.1f} posts a second")
        sys.exit()
    sizes.append(len(batch["label"]))
    return loss(batch)


model.loss = timed_loss
fit_step(model, posts)
