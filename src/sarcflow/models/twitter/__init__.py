"""The Twitter paper: the two-stage model, its parts and its baselines, on scikit-learn."""
