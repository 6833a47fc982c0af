"""The README's examples as typed, with a small stand-in for the starter."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd


def test_the_examples_lead_from_nothing_to_a_scored_file(trained, sample, run, capsys):
    shutil.copytree(sample, "data/sample")
    trained("adapted").save(Path("starter"))  # a user's own wins, so nothing is downloaded
    readme = (sample.parents[1] / "README.md").read_text().partition("## Score your own")[2]
    commands = re.findall(r"^sarcflow (.*)", readme, re.MULTILINE)
    assert commands[0].startswith("predict starter")
    for command in commands:
        outcome = run(*shlex.split(command, comments=True))
        assert outcome.status == 0, outcome.err
    scored = pd.read_csv("scored.csv")
    assert len(scored) == 400
    assert scored["sarcasm_score"].between(0, 1).all()

    (example,) = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(example, {})
    assert "The update fixed" in capsys.readouterr().out
