import numpy as np
import openpyxl
import pandas as pd
import pytest


@pytest.fixture
def scored(workplace):
    """scored.csv, whose detector ranks fairly well but flags far too little."""
    random, size = np.random.default_rng(0), 3000
    product = random.choice(["phone", "router", "tablet"], size, p=[0.6, 0.39, 0.01])
    truth = random.random(size) < np.where(product == "router", 0.6, 0.2)
    scores = 1 / (1 + np.exp(-random.normal(2 * truth - 3.0)))
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(28, size=size), "D")
    table = pd.DataFrame(
        {
            "text": [f"post number {number}" for number in range(size)],
            "product": product,
            "created_at": days.strftime("%Y-%m-%dT09:30:00Z"),
            "truth": truth,
            "sarcasm_score": scores,
            "self_tagged": False,
            "predicted_sarcastic": scores >= 0.5,
        }
    )
    table.to_csv("scored.csv", index=False)
    return table


@pytest.fixture
def fill():
    """Answer the first `rows` of a workbook as `truth`, a table with that column, has it."""

    def fill(file, truth, rows=None):
        book, answers = openpyxl.load_workbook(file), truth.set_index("text")["truth"]
        header, *posts = book.active.rows
        text = [cell.value for cell in header].index("text")
        for row in posts[:rows]:
            row[-1].value = "yes" if answers[row[text].value] else "no"
        book.save(file)
        return file

    return fill


@pytest.fixture
def labelled(scored, run, fill):
    assert run("sample", "scored.csv", "-o", "labels.xlsx").status == 0
    return fill("labels.xlsx", scored)
