"""Log-odds, and logistic regression."""

from typing import Any

import numpy as np

_SUREST = 1e-9  # how near a score may come to 0 or 1


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2  # which cannot overflow


def log_odds(scores: np.ndarray) -> np.ndarray:
    scores = np.clip(scores, _SUREST, 1 - _SUREST)
    return np.log(scores / (1 - scores))


def at_share(scores: np.ndarray, usual: float, share: float) -> np.ndarray:
    """Scores that were right where `usual` of the posts are sarcastic, for where `share` are."""
    before, after = log_odds(np.array([usual, share]))
    return sigmoid(log_odds(scores) + after - before)


def logistic_regression(matrix: Any, labels: np.ndarray, strength: float, **options: Any) -> Any:
    """A fitted `LogisticRegression` whose `C` is `strength`, in a way that all versions take.

    Version 1.10 deprecates `C` for an `alpha` that 1.9 lacks. Weighing each row by it is the same.
    """
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=10_000, **options)
    return model.fit(matrix, labels, sample_weight=np.full(len(labels), float(strength)))


def fit_logistic(
    features: Any,
    labels: np.ndarray,
    weights: np.ndarray,
    start: np.ndarray,
    penalties: np.ndarray,
) -> np.ndarray:
    """The coefficients of what to add to the log-odds `start`, each held to 0 by its penalty.

    scikit-learn's regression can neither start from given log-odds nor vary its penalty.
    """
    from scipy.optimize import minimize

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        corrected, pull = start + features @ coefficients, penalties * coefficients
        loss = weights @ (np.logaddexp(0, corrected) - labels * corrected) + pull @ coefficients / 2
        return loss, features.T @ (weights * (sigmoid(corrected) - labels)) + pull

    return minimize(loss_and_gradient, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
