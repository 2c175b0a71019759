"""The sensors in and around one bathroom, and what is read from them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ...sensors.roles import Roles

LAG = 2 * MINUTE  # while a sensor inside is on, something has moved within about this time
PASSAGE = 3 * MINUTE  # whoever walks in or out sets something off within this time
SETTLED = 5 * MINUTE  # a room that has been still for this long has nobody moving about in it


class BathroomLayout:
    """Masks over `Home.sensors`, each of shape (sensors,)."""

    def __init__(self, roles: Roles, room: str) -> None:
        rooms, here = roles.rooms, roles.rooms == room
        self.outside, doors, toilets = ~here & roles.telling, here & roles.doors, roles.objects == "toilet"
        self.inside, self.mats = here & ~doors & roles.human, self.outside & roles.mats
        self.doors, self.seats = doors & roles.stateful, here & roles.stateful & (roles.mats | toilets)
        self.moving = here & roles.motion & ~self.seats
        self.overlooking = self.moving & (roles.objects == "")
        self.doorways = doors | roles.motion & np.isin(roles.room_kinds, ("hall", "bedroom"))
        # A television may go off by a timer, so that is no sign of life. Here it is enough to tell a person from a pet.
        self.ended_by_hand = roles.released_by_hand | (roles.objects == "tv")
        beyond = self.outside & ~self.doorways & ~roles.exits
        self.other_rooms = [beyond & (rooms == other) for other in np.unique(rooms[beyond])]
        self.is_watched = bool((self.doorways & roles.stateful).any())
        # On/off motion sensors watch both the whole room and the way out, and no pulse one is inside.
        on_off = roles.motion & roles.stateful
        self.can_date = bool(self.overlooking.any() and on_off[self.moving].all() and on_off[self.doorways].any())


class Passages(NamedTuple):
    """Times of movements inside, each (ticks,), and -inf until there has been one."""

    moved: NDArray[np.float64]  # the latest
    entered: NDArray[np.float64]  # the latest that showed a person to be there
    glimpsed: NDArray[np.float64]  # the latest that showed a person or a pet coming in
    left: NDArray[np.float64]  # the latest after which someone was seen outside
