"""Readers of the smaller labelled corpora. Each makes one table of all of its files."""

import re
from pathlib import Path
from statistics import mean

import pandas as pd

from sarcflow.files import read_json

_SNARK = re.compile(r"^(\([AB]\)) (.*)$", re.MULTILINE)


def table(path: Path, **layout: object) -> pd.DataFrame:
    """A delimited file as text, in which a post that says "null" is not missing."""
    return pd.read_csv(path, dtype="str", na_filter=False, **layout)


def iac2(files: list[Path]) -> pd.DataFrame:
    rows = pd.concat(map(table, files)).drop_duplicates("text")  # the files share some posts
    return pd.DataFrame({"text": rows["text"], "label": rows["class"] == "sarc"})


def sign(files: list[Path]) -> pd.DataFrame:
    """Each tweet, in one thread with its sincere rewrites."""
    lines = pd.concat(table(path, names=["tweet", "rewrite"]) for path in files).map(str.strip)
    lines["thread"] = pd.factorize(lines["tweet"])[0]
    tweets = lines.assign(text=lines["tweet"], label=1)
    rewrites = lines.assign(text=lines["rewrite"], label=0)
    # The tweets come first, so a rewrite that changed nothing is what goes.
    return pd.concat([tweets, rewrites]).drop_duplicates("text")[["text", "label", "thread"]]


def csc(files: list[Path]) -> pd.DataFrame:
    """A reply is sarcastic if its observers' mean rating, from 1 to 6, is in the upper half."""
    return pd.DataFrame(
        {
            "text": entry["text"]["response"],
            "label": mean(map(int, entry["annotations"].values())) > 3.5,
            "parent": entry["text"]["context"],
        }
        for path in files
        for entry in read_json(path).values()
    )


def sarc_main_22k(files: list[Path]) -> pd.DataFrame:
    names = {"reply": "text", "sarcasm": "label", "post": "parent", "post_id": "thread"}
    return table(files[0], sep="\t").rename(columns=names).astype({"label": int})


def wallace(files: list[Path]) -> pd.DataFrame:
    rows = table(files[0])
    return pd.DataFrame({"text": rows["comment_text"], "label": rows["label"] == "1"})


def mustard(files: list[Path]) -> pd.DataFrame:
    return pd.DataFrame(
        {"text": line["utterance"], "label": line["sarcasm"], "parent": " ".join(line["context"])}
        for line in read_json(files[0]).values()
    )


def snarks(files: list[Path]) -> pd.DataFrame:
    """Its file asks that nothing train on it, so every row is a test row."""
    return pd.DataFrame(
        {"text": text, "label": letter == example["target"], "thread": number, "pair": number}
        for number, example in enumerate(read_json(files[0])["examples"])
        if len(options := _SNARK.findall(example["input"])) == 2
        for letter, text in options
    ).assign(split="test")
