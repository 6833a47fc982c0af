from pathlib import Path
from typing import Any

from sarcflow.evaluation.tweets import TweetSplit
from sarcflow.pipeline.tasks.split import write_split


def run(folder: Path, ingested: str, split: dict[str, Any], source: str) -> None:
    write_split(folder, ingested, TweetSplit.checked(split, "split"), source)
