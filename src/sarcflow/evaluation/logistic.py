"""Logistic regression that corrects given log-odds, which scikit-learn's cannot start from."""

import numpy as np

_SUREST = 1e-9  # how near a score may come to 0 or 1


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2  # which cannot overflow


def log_odds(scores: np.ndarray) -> np.ndarray:
    scores = np.clip(scores, _SUREST, 1 - _SUREST)
    return np.log(scores / (1 - scores))


def fit_logistic(
    features: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    start: np.ndarray,
    penalties: np.ndarray,
) -> np.ndarray:
    """The coefficients of what to add to the log-odds `start`, each held to 0 by its penalty."""
    from scipy.optimize import minimize

    def loss_and_gradient(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        corrected, pull = start + features @ coefficients, penalties * coefficients
        loss = weights @ (np.logaddexp(0, corrected) - labels * corrected) + pull @ coefficients / 2
        return loss, features.T @ (weights * (sigmoid(corrected) - labels)) + pull

    return minimize(loss_and_gradient, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
