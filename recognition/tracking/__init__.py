"""Who is where: follows each resident from sensor to sensor, and so says who caused each event."""

from .tracker import Tracker, Tracks

__all__ = ["Tracker", "Tracks"]
