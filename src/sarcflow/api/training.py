"""Training one detector in this process."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sarcflow.api import DEFAULT_MODEL, starter
from sarcflow.api.data import Data, name_of
from sarcflow.api.labelled import Labelled
from sarcflow.api.predictor import Predictor
from sarcflow.models.detector import Detector, check_replaceable
from sarcflow.params.defaults import params_for

log = logging.getLogger(__name__)


def train(
    data: Data,
    output: str | os.PathLike[str] | None = None,
    *,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
    params: str | os.PathLike[str] | None = None,
    **reading: Any,
) -> Predictor:
    """Train on a DataFrame, a file, a folder, a named download or `"starter"`; save in `output`.

    `params` is a params.yaml to use over the built-in parameters, and `settings` changes single
    ones, as in `{"epochs": 5}`. `reading` says how to read the data, as in `text_column="Review"`.
    """
    folder = None if output is None else Path(output).expanduser()
    if folder:
        check_replaceable(folder)  # now, not after an hour of training
    source = name_of(data)
    is_starter = source == starter.NAME
    model = model or (params_for(DEFAULT_MODEL, {}).starter.model if is_starter else DEFAULT_MODEL)
    chosen = params_for(model, settings or {}, params)
    if is_starter:
        posts = starter.mixed_posts(chosen)
    else:
        posts = Labelled(data, reading, chosen).for_training()
    sizes = posts["split"].value_counts()
    log.info(
        f"Training {model} on {sizes['train']:,} posts, with {sizes['validation']:,} more for "
        f"validation and {sizes.get('test', 0):,} kept back for testing."
    )
    detector = Detector.train(model, chosen.chain(model, chosen.seeds[0]), posts, source)
    if is_starter:
        detector = starter.for_ordinary_posts(detector, chosen.starter.false_alarms)
    if folder:
        detector.save(folder)
    return Predictor(detector)
