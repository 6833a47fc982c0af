"""One fold of each of the Twitter paper's experiments."""

import pandas as pd

from sarcflow.models.twitter.baselines import Baselines
from sarcflow.models.twitter.classifiers import Classifiers
from sarcflow.models.twitter.fusion_cells import Fused, ablation_cells, fusion_cells
from sarcflow.models.twitter.two_stage import TENDENCY, TwoStage, with_tendencies
from sarcflow.pipeline.jobs import Job, run
from sarcflow.pipeline.steps import divide, gather, write_cells


def fusion_fold(job: Job) -> None:
    training, test = divide(job, gather(job)[0])
    model = TwoStage.checked(job.params.model, "two_stage")
    cells, ranking, fused = fusion_cells(model, training, test)
    write_cells(job, test, cells)
    ranking.to_parquet(job.output.ranking)
    tendencies = pd.concat([fused.training[[TENDENCY]], fused.test[[TENDENCY]]])
    tendencies.to_parquet(job.output.tendencies, index=True)


def ablation_fold(job: Job) -> None:
    training, test = divide(job, gather(job)[0])
    tendencies = pd.read_parquet(job.input.tendencies)[TENDENCY]
    known, new = (with_tendencies(part, tendencies[part.index]) for part in (training, test))
    model = TwoStage.checked(job.params.model, "two_stage")
    write_cells(job, test, ablation_cells(model, Fused(known, training["label"], new)))


def baselines_fold(job: Job) -> None:
    training, test = divide(job, gather(job)[0])
    classifiers = Classifiers.checked(job.params.classifiers, "classifiers")
    baselines = Baselines.checked(job.params.baselines, "baselines")
    write_cells(job, test, baselines.cells(training, test, classifiers, job.params.seed))


run(snakemake, fusion_fold, ablation_fold, baselines_fold)
