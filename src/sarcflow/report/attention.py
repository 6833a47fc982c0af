"""Table 5: sarcastic comments shaded by CSDM's attention, beside what they reply to."""

from pathlib import Path
from typing import Any

from sarcflow.files import write_json
from sarcflow.models.detector import Detector
from sarcflow.models.reddit.csdm import Csdm
from sarcflow.report.mistakes import scored_posts
from sarcflow.report.page.templating import write_page
from sarcflow.report.runs import Run

_SHORTEST = 6  # words; in fewer, the weights have little to choose from


def run(
    folder: Path, file: str, preset: str, runs: list[Run], splits: dict[str, str], examples: int
) -> None:
    shown = {run["dataset"]: _surest(run, splits, examples) for run in runs}
    write_json(folder / "attention.json", shown)  # for report.html
    write_page(folder / file, "table5.html", preset=preset, attention=shown)


def _surest(run: Run, splits: dict[str, str], examples: int) -> list[dict[str, Any]]:
    detector = Detector.load(Path(run["folder"], "detector"), device="cpu")
    assert isinstance(detector.model, Csdm)
    posts = scored_posts(run, splits).fillna({"parent": ""})
    long_enough = posts["text"].str.split().str.len() >= _SHORTEST
    surest = posts[(posts["label"] == 1) & long_enough].nlargest(examples, "score")
    weights = detector.model.word_weights(detector.features(surest))
    return [
        {"parent": post.parent, "words": words, "score": post.score}
        for post, words in zip(surest.itertuples(), weights, strict=True)
    ]
