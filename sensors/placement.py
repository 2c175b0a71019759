"""Where one more sensor would help most: the room in which people spend the most time unseen."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..home.clock import DAY, HOUR, MINUTE, TICK
from ..home.config import Home, RoomKind
from ..home.day_parts import NIGHT
from ..home.frame import Frame
from .roles import Roles, held

LIVED_IN: tuple[RoomKind, ...] = ("bedroom", "living", "kitchen", "bathroom")  # the most time first
UNSEEN_AFTER = 15 * MINUTE
LEAST_DAYS = 2
WORTH_A_SENSOR = 30 * MINUTE  # unseen, in a day
NIGHT_WEIGHT = 0.25  # where people are at night is easy to guess


class Advice(NamedTuple):
    room: str  # a key of `rooms`, or the kind of a room that the config lacks
    sensor: str
    reason: str

    def __str__(self) -> str:
        room = "living room" if self.room == "living" else self.room.replace("_", " ")
        return f"One more sensor would help most in the {room}: {self.sensor}. {self.reason}"


def weakest_room(home: Home, frame: Frame | None) -> Advice:
    """`frame` is some recent days, judged by the Monitor if faults are to count."""
    if frame is not None and np.count_nonzero(~frame.blind) * TICK < LEAST_DAYS * DAY:
        frame = None
    working = np.ones(len(home.sensors), bool)
    if frame is not None:
        working = frame.trusted[~frame.blind].mean(axis=0) > 0.5
    roles = Roles(home)

    if not (roles.exits & working).any():
        hall = next((key for key, room in home.rooms.items() if room.kind == "hall"), "hall")
        return Advice(hall, "a contact on the outer door", "Without one, going out looks the same as lying still.")
    watched = set(roles.rooms[(roles.motion | roles.mats) & working].tolist())
    of_kinds = ([key for key, room in home.rooms.items() if room.kind == kind] or [kind] for kind in LIVED_IN)
    rooms = list(chain.from_iterable(of_kinds))
    for room in rooms:
        if room not in watched:
            return Advice(room, "a motion sensor", "No working sensor can see whether anyone is there.")
    if frame is not None and (advice := _least_seen(home, roles, frame)):
        return advice
    counts = Counter(roles.rooms[working].tolist())
    return Advice(min(rooms, key=counts.__getitem__), "a motion sensor or a mat", "It has the fewest that work.")


def _least_seen(home: Home, roles: Roles, frame: Frame) -> Advice | None:
    """Time unseen is put down to the room that spoke last, unless that was an outer door."""
    edges = frame.edges[roles.stirring(frame)]
    if not len(edges):
        return None
    last = np.searchsorted(edges.time, frame.ends) - 1
    quiet = frame.ends - edges.time[last]
    unseen = (last >= 0) & (quiet > UNSEEN_AFTER) & (quiet < DAY / 2) & ~frame.blind
    unseen &= ~held(frame, roles.motion | roles.mats)
    weight = np.where(NIGHT.holds(frame.time_of_day), NIGHT_WEIGHT, 1)

    seconds, score = Counter[str](), Counter[str]()
    for column, sensor in enumerate(home.sensors.values()):
        if sensor.room and not roles.exits[column]:
            after = unseen & (edges.sensor[last] == column)
            seconds[sensor.room] += TICK * int(after.sum())
            score[sensor.room] += round(TICK * weight[after].sum())
    days = np.count_nonzero(~frame.blind) * TICK / DAY
    room, most = max(score.items(), key=lambda item: item[1], default=("", 0))
    if most < WORTH_A_SENSOR * days:
        return None
    kinds = {"bedroom": "a mat in the bed", "living": "a mat on the usual seat", "office": "a mat on the desk chair"}
    reason = f"For {seconds[room] / days / HOUR:.1f} hours a day, someone was last seen there and nothing shows them."
    return Advice(room, kinds.get(home.rooms[room].kind, "a second motion sensor, or a presence radar"), reason)
