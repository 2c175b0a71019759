"""Daily measures of each habit, and a word when one of them drifts."""

from .detector import DriftDetector

__all__ = ["DriftDetector"]
