"""Copy a finished run's aggregate tables to docs/figures/, with its commit, hardware and times."""

import argparse
import importlib.metadata
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import psutil

from sarcflow.files import read_json, write_json

FIGURES = Path(__file__).absolute().parents[1] / "docs" / "figures"
# None of these quotes a post.
TABLES = [
    *(f"table{number}" for number in (1, 3, 4, 8, 9, 10, 11, 12)),
    *("scores", "tweets_summary", "ablation"),
]
ON_REQUEST = ["detectors", "transfer"]


def jobs_in(logs: Path) -> pd.DataFrame:
    """Each finished job's `work`, which is its rule or else its model, `minutes` and `end`."""
    rows = []
    for log in logs.rglob("*.log"):
        lines = log.read_text(encoding="utf-8").splitlines()
        if lines and lines[-1].endswith(" done"):
            rule, *wildcards = log.relative_to(logs).with_suffix("").parts
            if rule in ("train", "features"):
                rule += " " + wildcards[1].partition(".")[0]
            start, end = (pd.Timestamp(line[:19]) for line in (lines[0], lines[-1]))
            # A resumed job's log begins anew, and says what its earlier work took.
            earlier = re.findall(r"resuming .* (\d+) seconds in", "\n".join(lines))
            seconds = (end - start).total_seconds() + sum(map(int, earlier))
            rows.append((rule, seconds / 60, end))
    return pd.DataFrame(rows, columns=["work", "minutes", "end"])


def minutes_by_work(jobs: pd.DataFrame) -> pd.DataFrame:
    table = jobs.groupby("work")["minutes"].agg(jobs="size", minutes="sum")
    return table.sort_values("minutes", ascending=False).round(1)


def hardware() -> dict[str, object]:
    import torch

    about = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", about.read_text()) if about.exists() else []
    return {
        "processor": next(iter(names), os.uname().machine),
        "cores": psutil.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "gpu": torch.cuda.get_device_name() if torch.cuda.is_available() else None,
        "torch": importlib.metadata.version("torch"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", nargs="?", default=".", type=Path, help="where the run was made")
    clone = parser.parse_args().clone
    results, preset = clone / "results", read_json(clone / "results" / "metrics.json")["preset"]
    if preset != "pol":
        raise SystemExit(f"{results} is of the preset {preset}, and the docs show pol.")
    for name in TABLES + [name for name in ON_REQUEST if (results / f"{name}.csv").exists()]:
        shutil.copyfile(results / f"{name}.csv", FIGURES / f"{name}.csv")
    audit = pd.read_csv(results / "audit.csv")  # a giveaway token may be someone's name
    audit[audit["token"].isna()].drop(columns="token").to_csv(FIGURES / "audit.csv", index=False)

    jobs = jobs_in(clone / "logs" / preset)
    minutes_by_work(jobs).to_csv(FIGURES / "times.csv")
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=clone, text=True)
    record = {"commit": commit.strip(), "finished": f"{jobs['end'].max():%Y-%m-%d}"}
    write_json(FIGURES / "run.json", record | hardware())


if __name__ == "__main__":
    main()
