"""Files that the workflow scores in parts come back as `sarcflow predict` gives them."""

import pandas as pd
import pytest

pytestmark = pytest.mark.slow


def test_parts_join_in_order_and_a_new_file_costs_only_itself(make_project):
    project = make_project()
    project.output("sarcflow train data/sample/main -o mine")
    for name, rows in {"may": 35_000, "june": 3}.items():
        texts = [f"oh great, {row} more days" if row % 3 else "thanks" for row in range(rows)]
        pd.DataFrame({"n": range(rows), "text": texts}).to_csv(project / f"{name}.csv", index=False)
    score = {"detector": "mine", "parts": 3, "to": "csv", "files": {"may": {"source": "may.csv"}}}
    project.set("presets.small", {"score": score})

    def jobs_of(name):
        parts = (f"score_part/{name}/part{part}" for part in (1, 2, 3))
        return {f"divide_file/{name}", *parts, f"join_scores/{name}"}

    assert project.jobs("snakemake --cores 8") == jobs_of("may")
    project.set("presets.small.score.files.june", {"source": "june.csv"})
    assert project.jobs("snakemake --cores 8") == jobs_of("june")
    for name in ("may", "june"):
        project.output(f"sarcflow predict mine {name}.csv -o expected.csv")
        found = project / f"results/scored/{name}.csv"
        assert found.read_bytes() == (project / "expected.csv").read_bytes()
