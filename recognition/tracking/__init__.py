"""Who is where: follows each resident from room to room, second by second, and so says who caused each event."""

from .tracker import Tracker, Whereabouts
from .witnesses import Record

__all__ = ["Record", "Tracker", "Whereabouts"]
