"""Who is where: follows each resident from room to room, second by second, and so says who caused each event."""

from .glances import Glances
from .tracker import Tracker, Whereabouts, Workings
from .witnesses import Record

__all__ = ["Glances", "Record", "Tracker", "Whereabouts", "Workings"]
