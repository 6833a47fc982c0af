import logging
from pathlib import Path
from typing import Any

from sarcflow.evaluation.split import Split
from sarcflow.files import write_json
from sarcflow.posts import read_posts, write_posts

log = logging.getLogger(__name__)


def run(folder: Path, ingested: str, split: dict[str, Any], source: str) -> None:
    write_split(folder, ingested, Split.checked(split, "split"), source)


def write_split(folder: Path, ingested: str, split: Split, source: str) -> None:
    posts = read_posts(Path(ingested, "posts.parquet"))
    kept, dropped = split.apply(posts, source)
    counts = {"read": len(posts), "kept": len(kept), "dropped": dropped}
    log.info("%s", counts)
    write_posts(kept, folder / "posts.parquet")
    write_json(folder / "counts.json", counts)
