"""The sensors in and around one bathroom, and what is read from them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ...home.config import Home
from ...sensors.roles import Senses

LAG = 2 * MINUTE  # while a sensor inside is on, something has moved within about this time
PASSAGE = 3 * MINUTE  # whoever walks in or out sets something off within this time
SETTLED = 5 * MINUTE  # a room that has been still for this long has nobody moving about in it


class Layout:
    """Masks over `Home.sensors`, each of shape (sensors,)."""

    def __init__(self, home: Home, senses: Senses, room: str) -> None:
        sensors = list(home.sensors.values())
        rooms = np.array([sensor.room or "" for sensor in sensors], str)
        kinds = np.array([home.room_kind(sensor) for sensor in sensors], str)
        here, self.outside = rooms == room, (rooms != room) & senses.telling
        doors = here & np.array([(sensor.kind, sensor.object) == ("door", None) for sensor in sensors], bool)
        toilets = np.array([sensor.object == "toilet" for sensor in sensors], bool)
        self.inside, self.mats = here & ~doors & senses.human, self.outside & senses.mats
        self.doors, self.seats = doors & senses.stateful, here & senses.stateful & (senses.mats | toilets)
        self.moving = here & senses.motion & ~self.seats
        self.overlooking = self.moving & np.array([sensor.object is None for sensor in sensors], bool)
        self.doorways = doors | senses.motion & np.isin(kinds, ("hall", "bedroom"))
        # A television may go off by a timer, so that is no sign of life. Here it is enough to tell a person from a pet.
        self.ended_by_hand = senses.released_by_hand | np.array([sensor.object == "tv" for sensor in sensors], bool)
        beyond = self.outside & ~self.doorways & ~senses.exits
        self.other_rooms = [beyond & (rooms == other) for other in np.unique(rooms[beyond])]


class Comings(NamedTuple):
    """Times of movements inside, each (ticks,), and -inf until there has been one."""

    moved: NDArray[np.float64]  # the latest
    entered: NDArray[np.float64]  # the latest that showed a person to be there
    glimpsed: NDArray[np.float64]  # the latest that showed a person or a pet coming in
    left: NDArray[np.float64]  # the latest after which someone was seen outside
