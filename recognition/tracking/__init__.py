"""Who is where: follows each resident from room to room, second by second, and so says who caused each event."""

from .incremental_tracker import IncrementalTracker
from .tracker import LocationEstimate, Tracker, TrackingTrace
from .witnesses import SensorWindow

__all__ = ["IncrementalTracker", "LocationEstimate", "SensorWindow", "Tracker", "TrackingTrace"]
