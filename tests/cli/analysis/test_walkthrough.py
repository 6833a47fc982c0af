"""docs/analysis.md as typed, with the sample in place of the download and the starter."""

import re
import shlex
from pathlib import Path

import pandas as pd

import sarcflow


def test_the_page_leads_from_posts_to_shares_and_a_detector(sample, run, monkeypatch):
    customers = pd.read_csv(sample / "customers.csv").rename(columns={"label": "sarcastic"})
    (download := Path("downloads/isarcasmeval")).mkdir(parents=True)
    customers[["text", "sarcastic"]].to_csv(download / "task_A_En_test.csv", index=False)
    (download / "train.En.csv").write_text("tweet,sarcastic\nnot for this page,0\n")
    monkeypatch.setenv("SARCFLOW_DATA", str(download.parent.absolute()))
    sarcflow.train(sample / "everyday.csv", "starter")

    page, names = (sample.parents[1] / "docs/analysis.md").read_text(), {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(code, names)
            continue
        for command in code.splitlines():
            outcome = run(*shlex.split(command)[1:])
            assert outcome.status == 0, outcome.err

    shares = names["shares"]
    truth = customers.groupby(customers["text"].str.contains("?", regex=False))["sarcastic"].mean()
    assert truth.reset_index(drop=True).between(shares["share_low"], shares["share_high"]).all()
    assert "By question" in Path("summary.html").read_text()
    assert repr(sarcflow.load("my-detector")).endswith("200 posts from to-label.xlsx")
    assert customers["kind"][names["doubtful"].index].mode().item() == "sarcasm"
