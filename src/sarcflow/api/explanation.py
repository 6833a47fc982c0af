"""The words and features behind one post's score."""

from typing import Any

import pandas as pd

from sarcflow.models.detector import Detector

MAX_WORDS = 300  # each one costs a scoring of the whole post


def explain(detector: Detector, post: pd.DataFrame) -> dict[str, Any]:
    """`contributions`, largest first and positive towards sarcasm, and any `attention`.

    Of a post that was read in parts, they are those of the `passage` that scored highest.
    """
    model, features = detector.model, detector.features(post)
    if hasattr(model, "telling_passage") and (passage := model.telling_passage(features)):
        part = post.assign(text=passage)
        changes = _leave_out(detector, part, passage.split())
        return {"method": "leave_out", "passage": passage, "contributions": changes}
    found: dict[str, Any]
    if hasattr(model, "contributions"):
        found = {"method": "model", "contributions": model.contributions(features)[0]}
    else:
        changes = _leave_out(detector, post, features["text"].iloc[0].split())
        found = {"method": "leave_out", "contributions": changes}
    if hasattr(model, "word_weights"):
        found["attention"] = model.word_weights(features)[0]
    return found


def _leave_out(detector: Detector, post: pd.DataFrame, words: list[str]) -> list[tuple[str, float]]:
    """How far the score falls without each word, and without each part of the context."""
    without: list[tuple[str, str, str | None]] = [
        (word, "text", " ".join(words[:position] + words[position + 1 :]))
        for position, word in enumerate(words[:MAX_WORDS])
    ]
    context = post[["author", "forum", "parent"]].dropna(axis="columns")
    without += [(f"[{column}]", column, None) for column in context]
    variants = pd.concat([post] * (1 + len(without)), ignore_index=True)
    for row, (_, column, rest) in enumerate(without, 1):
        variants.loc[row, column] = rest
    whole, *scores = detector.score(variants).tolist()
    changes = [(name, whole - score) for (name, _, _), score in zip(without, scores, strict=True)]
    return sorted(changes, key=lambda change: -abs(change[1]))
