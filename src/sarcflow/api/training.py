"""Training one detector in this process."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sarcflow.api import DEFAULT_MODEL, starter
from sarcflow.api.data import Data
from sarcflow.api.labelled import Labelled
from sarcflow.api.predictor import Predictor
from sarcflow.api.tailoring import tailor
from sarcflow.errors import SarcflowError
from sarcflow.models import shipped
from sarcflow.models.detector import Detector
from sarcflow.models.fast import Fast
from sarcflow.models.folder import check_replaceable
from sarcflow.params import Params
from sarcflow.params.defaults import params_for

_FEW_POSTS = 2000  # `fast` takes a second or two to cross-validate on these

log = logging.getLogger(__name__)


def train(
    data: Data,
    output: str | os.PathLike[str] | None = None,
    *,
    model: str | None = None,
    start: str | os.PathLike[str] | Predictor | None = None,
    settings: Mapping[str, Any] | None = None,
    params: str | os.PathLike[str] | None = None,
    **reading: Any,
) -> Predictor:
    """Train on a DataFrame, a file, a folder, a named download or `"starter"`; save in `output`.

    `start` is a detector, such as `"starter"`, to tailor to the labels in place of a new `model`.
    `params` is a params.yaml to use over the built-in parameters, and `settings` changes single
    ones, as in `{"epochs": 5}`. `reading` says how to read the data, as in `text_column="Review"`.
    """
    folder = None if output is None else Path(output).expanduser()
    if folder:
        check_replaceable(folder)  # now, not after an hour of training
    settings = settings or {}
    if start is not None:
        if model or params:
            raise SarcflowError(
                "A detector to start from brings its own model and parameters; leave those out."
            )
        detector = tailor(start, data, reading, settings)
    elif isinstance(data, str) and data in shipped.NAMES:
        choice = {key: value for key, value in settings.items() if key == "starter.model"}
        model = model or params_for(DEFAULT_MODEL, choice, params).starter.entry_of(data)
        detector = starter.train(data, params_for(model, settings, params), model)
    else:
        model = model or DEFAULT_MODEL
        chosen = params_for(model, settings, params)
        detector = _train(model, chosen, Labelled(data, reading, chosen))
    if folder:
        detector.save(folder)
    return Predictor(detector)


def _train(model: str, params: Params, labelled: Labelled) -> Detector:
    posts = labelled.for_training()
    sizes = posts["split"].value_counts()
    log.info(
        f"Training {model} on {sizes['train']:,} posts, with {sizes['validation']:,} more for "
        f"validation and {sizes.get('test', 0):,} kept back for testing."
    )
    if sizes["train"] < _FEW_POSTS:
        log.info(
            "That is few to learn sarcasm from. Tailoring the starter to them is likely to do "
            'better: add --from starter (in Python, start="starter").'
        )
    detector = Detector.train(model, params.chain(model, params.seeds[0]), posts, labelled.name)
    has_own_validation = (labelled.posts["split"] == "validation").any()
    if isinstance(detector.model, Fast) and sizes["train"] < _FEW_POSTS and not has_own_validation:
        detector.cross_validate(posts)
    return detector
