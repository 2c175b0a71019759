"""The pipeline, and the service that drives it."""
