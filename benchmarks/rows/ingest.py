"""`sarcflow ingest` on a SARC folder. At 12.7 million entries it is the size of SARC Main."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.inputs import WORK, sarc_main
from benchmarks.measure import Result, check, measure, peer


def sarc(entries: int) -> Iterator[Result]:
    folder, files = sarc_main(entries), [WORK / "ours.parquet", WORK / "theirs.parquet"]
    ours = measure("sarcflow", "ingest", folder, "-o", files[0])
    theirs = measure(*peer("json_load"), folder, files[1])
    found, expected = map(pd.read_parquet, files)
    check(found[expected.columns].astype(expected.dtypes).equals(expected), "the rows differ")
    note = f"{(folder / 'comments.json').stat().st_size / 1e6:,.0f} MB; the same rows"
    yield Result("Reading SARC's comments.json, against `json.load`", entries, ours, theirs, note)
