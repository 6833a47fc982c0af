"""Rerun the sample, and print in Markdown how its metrics differ from the base commit's.

Fails if a model got worse, or if dvc.lock and results/ do not describe this code. It writes no
file that git tracks. docs/pipeline.md explains the rules.
"""

import argparse
import hashlib
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from ruamel.yaml import YAML

PRESET = "sample"
RECORDED = "results/metrics.json"
RERUN = f"data/runs/{PRESET}/rerun"
TRAILER = "Metrics-Accepted"  # a commit message says with this that a drop is meant

# The test sets have 80 to 320 posts, so one figure is noisy, and a model's mean much less so.
METRIC_TOLERANCE = 0.2
MEAN_TOLERANCE = 0.05

Metrics = dict[tuple[str, str, str], float]  # by model, dataset and metric


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--base", help="the commit to compare with (default: where this work began)"
    )
    parser.add_argument("--cores", default="all")
    options = parser.parse_args()
    base = git("rev-parse", "--short", "--verify", f"{options.base or default_base()}^{{commit}}")
    if not base:
        sys.exit(f"Error: {options.base or 'HEAD'} is not a commit here. Fetch it, or set --base.")
    before, now = parse(git("show", f"{base}:./{RECORDED}") or "{}"), rerun(options.cores)
    worse, stale = list(drops(before, now)), [*stale_lock(), *stale_metrics(now)]
    accepted = git("log", f"--format=%(trailers:key={TRAILER},valueonly)", f"{base}..HEAD")

    print(f"## The sample's metrics against `{base}`\n")
    if worse:
        verdict = f"Worse, and accepted: {accepted}" if accepted else "Failed: worse than the base"
        print(listed(verdict, worse))
    if stale:
        print(listed("Failed: the record is out of date. Run `dvc repro`, and commit", stale))
    if not before:
        print(f"**The base records no run of the {PRESET} preset, so nothing is compared.**\n")
    elif not (worse or stale):
        print("**Passed.**\n")
    print(
        f"A metric may drop by {METRIC_TOLERANCE}, and the mean of a model's metrics by "
        f"{MEAN_TOLERANCE}.\n\n{table(before, now)}"
    )
    sys.exit(bool(stale or (worse and not accepted)))


def git(*arguments: str) -> str:
    """What git prints, or nothing if it fails."""
    done = subprocess.run(["git", *arguments], capture_output=True, text=True)
    return done.stdout.strip() if done.returncode == 0 else ""


def default_base() -> str:
    """Where this branch left main. On main: HEAD if files have changed since, else its parent."""
    fork = git("merge-base", "HEAD", "origin/main") or git("merge-base", "HEAD", "main")
    if fork and fork != git("rev-parse", "HEAD"):
        return fork
    is_edited = git("status", "--porcelain", "--untracked-files=no")
    return "HEAD~" if not is_edited and git("rev-parse", "--verify", "HEAD~") else "HEAD"


def rerun(cores: str) -> Metrics:
    """Build every result, but not in results/. Jobs that are still current are reused."""
    command = ["snakemake", "--cores", cores, "--config", f"preset={PRESET}", f"results={RERUN}"]
    if subprocess.run([*command, "--quiet", "rules"], stdout=sys.stderr).returncode:
        sys.exit("Error: the sample pipeline failed.")
    return parse(Path(RERUN, "metrics.json").read_text())


def parse(text: str) -> Metrics:
    """A metrics.json. Another preset's has nothing to compare with."""
    datasets = json.loads(text)
    if datasets.pop("preset", None) != PRESET:
        return {}
    return {
        (model, dataset, metric): value
        for dataset, models in datasets.items()
        for model, scores in models.items()
        for metric, value in scores.items()
    }


def drops(before: Metrics, now: Metrics) -> Iterator[str]:
    """What is missing from `now`, or lower there than the tolerances allow."""
    lost, losses = defaultdict(list), defaultdict(list)
    for key, was in before.items():
        model, dataset, metric = key
        if not now.get(key, -1) >= 0:  # absent, or NaN
            lost[model].append(f"{dataset}.{metric}")
            continue
        losses[model].append(loss := round(was - now[key], 4))
        if loss > METRIC_TOLERANCE:
            yield f"`{model}` is {loss:.3f} lower in {dataset}.{metric}"
    for model, names in lost.items():
        yield f"`{model}` lacks {', '.join(names)}"
    for model, each in losses.items():
        if mean(each) > MEAN_TOLERANCE:
            yield f"`{model}` is {mean(each):.3f} lower on average"


def stale_metrics(now: Metrics) -> Iterator[str]:
    recorded = parse(Path(RECORDED).read_text() if Path(RECORDED).exists() else "{}")
    if not recorded:
        yield f"{RECORDED} holds no run of the {PRESET} preset"
        return
    yield from (f"in the rerun, against {RECORDED}: {drop}" for drop in drops(recorded, now))
    yield from (f"in {RECORDED}, against the rerun: {drop}" for drop in drops(now, recorded))


def stale_lock() -> Iterator[str]:
    """The parts of dvc.lock that no CPU and no library version can change."""
    locked, params = read_yaml("dvc.lock").get("stages", {}), read_yaml("params.yaml")
    changed = {
        name: None
        for stage in locked.values()
        for key, value in stage.get("params", {}).get("params.yaml", {}).items()
        for name in differences(value, value_at(params, key), key)
    }
    if changed:
        yield f"dvc.lock and params.yaml differ in {', '.join(changed)}"
    for name, stage in read_yaml("dvc.yaml")["stages"].items():
        lock = locked.get(name, {})
        digests = {out["path"]: out["md5"] for out in lock.get("outs", [])}
        outs = {
            path.replace("${preset}", params["preset"]): flags
            for out in stage["outs"] + stage.get("metrics", [])
            for path, flags in (out if isinstance(out, dict) else {out: {}}).items()
        }
        command = stage["cmd"].replace("${preset}", params["preset"])
        if lock.get("cmd") != command or digests.keys() != outs.keys():
            yield f"dvc.lock and dvc.yaml differ in the stage {name}"
            continue
        for path, flags in outs.items():
            if flags.get("cache") is False and md5(Path(path)) != digests[path]:  # kept in git
                yield f"{path} is not the file that dvc.lock records"


def differences(one: Any, other: Any, *keys: str) -> Iterator[str]:
    """The dotted keys at which two nested mappings differ."""
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from differences(one.get(key, ...), other.get(key, ...), *keys, key)
    elif one != other:
        yield ".".join(keys)


def value_at(values: Any, key: str) -> Any:
    for name in key.split("."):
        values = values.get(name, {})
    return values


def md5(file: Path) -> str | None:
    return hashlib.md5(file.read_bytes()).hexdigest() if file.exists() else None


def read_yaml(name: str) -> dict[str, Any]:
    """As DVC does. PyYAML would take the 2e-05 in dvc.lock for a string."""
    return YAML(typ="safe").load(Path(name)) if Path(name).exists() else {}


def listed(heading: str, items: list[str]) -> str:
    return f"**{heading}**\n\n" + "".join(f"- {item}\n" for item in items)


def table(before: Metrics, now: Metrics) -> str:
    rows = []
    for key in sorted(before | now):
        was, value = before.get(key), now.get(key)
        if was != value:
            figures = ["none" if figure is None else f"{figure:.4f}" for figure in (was, value)]
            change = "" if was is None or value is None else f"{value - was:+.4f}"
            rows.append(f"| {' | '.join([*key, *figures, change])} |")
    if not rows:
        return f"None of the {len(now)} metrics changed."
    head = (
        "| Model | Dataset | Metric | Base | Now | Change |\n| --- | --- | --- | --: | --: | --: |"
    )
    return "\n".join([head, *rows])


if __name__ == "__main__":
    main()
