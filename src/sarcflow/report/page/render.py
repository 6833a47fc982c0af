"""Fills the templates from the other reports, with every value escaped."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from sarcflow.posts import read_posts
from sarcflow.report import examples, paper_tables, wording
from sarcflow.report.overview import Tested

_TEMPLATES = Path(__file__).with_name("templates")
_BASELINES = {
    "bl1": "The Twitter paper's first baseline: a bag of words, weighted by TF-IDF.",
    "bl2": "Its second baseline: the mean of the words' vectors.",
    "bl3": "Its third baseline: the commonest words, with counts of punctuation and sentiment.",
    "bl4": "Its fourth baseline: counts of parts of speech, emoticons, slang and intensifiers.",
    "bl4_stacked": "The fourth baseline, as a logistic regression over a forest for each group.",
}


def write_report(
    file: Path,
    reports: paper_tables.Reports,
    tested: Tested,
    splits: Mapping[str, Path],
    descriptions: Mapping[str, str],
    **about: Any,
) -> None:
    """`about` is the run's `preset`, `data`, `parameters`, `commit` and `attention`."""
    from sarcflow.report.page import charts

    errors = {}
    for dataset, models in tested.items():
        posts = read_posts(splits[dataset])
        errors[dataset] = {name: examples.errors_of(models[name][0], posts) for name in models}
    described = _BASELINES | dict(descriptions)
    write_page(
        file,
        "page.html",
        warning=wording.invented_warning(about["data"]),
        models={
            name: described.get(name) or described[name.removesuffix("_detector")]
            for models in tested.values()
            for name in models
        },
        reports={
            name: _by_dataset(reports[name])
            for name in ("winners", "scores", "learning", "ranking", "audit")
        },
        reddit=list(paper_tables.reddit_tables(reports)),
        twitter=list(paper_tables.twitter_tables(reports)),
        ablation={table.dataset: table for table in paper_tables.ablation_tables(reports)},
        curves=charts.curves(reports),
        speed=charts.speed(reports["scores"]),
        errors=errors,
        most_mistakes=examples.MOST,
        **about,
    )


def write_page(file: Path, template: str, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for form in (wording.count, wording.decimal, wording.p_value, wording.signed):
        environment.filters[form.__name__] = form
    file.write_text(environment.get_template(template).render(values), encoding="utf-8")


def _by_dataset(table: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """A table's rows, with None for a missing value, which a template can test."""
    if "dataset" not in table:
        return {}
    plain = table.astype(object).where(table.notna(), None)
    return {name: rows.to_dict("records") for name, rows in plain.groupby("dataset", sort=False)}
