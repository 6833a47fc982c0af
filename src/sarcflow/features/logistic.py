"""scikit-learn's logistic regression, asked for in a way that all its versions take."""

from typing import Any

import numpy as np


def logistic_regression(matrix: Any, labels: np.ndarray, strength: float, **options: Any) -> Any:
    """A fitted `LogisticRegression` whose `C` is `strength`.

    Version 1.10 deprecates `C` for an `alpha` that 1.9 lacks. Weighing each row by it is the same.
    """
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=10_000, **options)
    return model.fit(matrix, labels, sample_weight=np.full(len(labels), float(strength)))
