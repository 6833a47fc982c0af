"""Run Snakemake behind a progress bar, and then print Table 3. What it printed goes to a log."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
from tqdm import tqdm

LOG = Path("logs", "snakemake.log")
TABLE = Path("results", "table3.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", default="all")
    parser.add_argument("--preset")
    options = parser.parse_args()
    config = ["--config", f"preset={options.preset}"] if options.preset else []
    if status := follow(["snakemake", "--cores", options.cores, *config]):
        lines = LOG.read_text(encoding="utf-8").splitlines()
        errors = dict.fromkeys(line for line in lines if line.startswith("Error: "))
        print(*(errors or lines[-25:]), f"The run failed. {LOG} has all of it.", sep="\n")
        sys.exit(status)
    if TABLE.exists():
        print(pd.read_csv(TABLE).to_string(index=False, na_rep=""))


def follow(command: list[str]) -> int:
    LOG.parent.mkdir(exist_ok=True)
    pause = 0.1 if sys.stderr.isatty() else 30  # in a file, each update would stay
    with (
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process,
        LOG.open("w", encoding="utf-8", buffering=1) as log,
        tqdm(unit=" jobs", mininterval=pause, maxinterval=pause, smoothing=0, delay=3) as bar,
    ):
        for line in process.stdout or ():
            log.write(line)
            if found := re.match(r"(?:local)?rule (\w+):", line):
                bar.set_description(found[1], refresh=False)
            elif found := re.match(r"(\d+) of (\d+) steps", line):
                bar.total = int(found[2])
                bar.update(int(found[1]) - bar.n)
    return process.returncode


if __name__ == "__main__":
    main()
