from sarcflow.evaluation.holdout import hold_out
from sarcflow.models.detector import Detector, model_of
from sarcflow.pipeline.jobs import Job, run
from sarcflow.pipeline.steps import divide, gather, write_cells


def model_fold(job: Job) -> None:
    posts, chain = gather(job)
    training, test = divide(job, posts)
    if start := model_of(chain).outside_data():
        start.check_test(test)
    share, seed = job.params.validation_share, job.params.folds["seed"]
    training = hold_out(training, "validation", share, seed)
    detector = Detector.train(job.wildcards.model, chain, training, job.wildcards.dataset)
    scores = detector.model.test_scores(detector.features(test))
    write_cells(job, test, {("own", detector.name): scores}, detector.thresholds(test))


run(snakemake, model_fold)
