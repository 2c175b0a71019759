"""The ways of scoring a model on labelled recordings."""
