"""A file's batches are dealt to the parts in turn, each as one row group."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from sarcflow.api.scoring import verdicts, with_verdicts
from sarcflow.ingest.source import Source
from sarcflow.models.detector import Detector
from sarcflow.output.destination import Destination
from sarcflow.pipeline.jobs import Job, run
from sarcflow.posts import SCHEMA, as_posts
from sarcflow.registry import add_project_models


def divide_file(job: Job) -> None:
    batches = Source.checked(job.params.reading, "score.files").batches()
    _deal((posts[list(SCHEMA)] for _, posts in batches), job.output.parts)


def score_part(job: Job) -> None:
    add_project_models()
    detector = Detector.load(Path(job.input.detector), job.params.device)
    part = parquet.ParquetFile(job.input.posts)
    batches = (as_posts(part.read_row_group(n).to_pandas()) for n in range(part.num_row_groups))
    _deal((verdicts(detector, posts, job.params.threshold) for posts in batches), job.output)


def join_scores(job: Job) -> None:
    parts = [parquet.ParquetFile(file) for file in job.input.verdicts]

    def scored() -> Iterator[pd.DataFrame]:
        for number, (rows, _) in enumerate(
            Source.checked(job.params.reading, "").batches(quiet=True)
        ):
            turn, part = divmod(number, len(parts))
            yield with_verdicts(rows, parts[part].read_row_group(turn).to_pandas())

    Destination(job.output.scored).write(scored())


def _deal(batches: Iterable[pd.DataFrame], files: list[str]) -> None:
    with ExitStack() as stack:
        writers = []
        for number, batch in enumerate(batches):
            table = pa.Table.from_pandas(batch, preserve_index=False)
            if number < len(files):
                writer = parquet.ParquetWriter(files[number], table.schema, compression="zstd")
                writers.append(stack.enter_context(writer))
            writers[number % len(files)].write_table(table)
    for file in files[len(writers) :]:  # a short file leaves some parts with no batch
        parquet.ParquetWriter(file, pa.schema([])).close()


run(snakemake, divide_file, score_part, join_scores)
