"""Which rows a run uses and for what, and how its scores are measured."""
