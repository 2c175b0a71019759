"""Who is where: follows each resident from room to room, second by second, and so says who caused each event."""

from .active_intervals import SensorWindow
from .incremental_tracker import IncrementalTracker
from .tracker import LocationEstimate, Tracker, TrackingTrace

__all__ = ["IncrementalTracker", "LocationEstimate", "SensorWindow", "Tracker", "TrackingTrace"]
