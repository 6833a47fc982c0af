from pathlib import Path

import pandas as pd

from sarcflow.features.groups import fixed_features
from sarcflow.features.terms import Tfidf
from sarcflow.pipeline.tasks.step import gather
from sarcflow.report.arff import write_arff


def run(
    folder: Path, file: str, split: str, before: list[str], terms: int, description: str
) -> None:
    """Write all nine feature groups of every post, as Parquet or as ARFF."""
    posts, _ = gather(split, before)
    tfidf = Tfidf.overall(posts, terms)  # chosen without labels, so folds can be made elsewhere
    weights = tfidf.matrix(posts["terms"]).astype("float32").toarray()
    lexical = pd.DataFrame(weights, columns=[f"lexical_{term}" for term in tfidf.weights])
    features = pd.concat([lexical, fixed_features(posts)], axis="columns")
    path = folder / file
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".arff":
        write_arff(features, posts["label"], description, path)
    else:
        table = pd.concat([posts[["id", "label"]], features], axis="columns")
        table.attrs["description"] = description
        table.to_parquet(path, index=False, compression="zstd")
