"""What users do with a detector, from Python and from the command line."""

DEFAULT_MODEL = "fast"
DEFAULT_SAMPLE_SIZE = 200
