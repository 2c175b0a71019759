"""Daily measures, detectors and the life of an alert."""
