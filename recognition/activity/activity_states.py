"""The hidden states of each resident: what they are doing and where, written from the description of the home."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.alerts import HAZARD_KINDS
from ...home.config import COOKERS, Home, RoomKind
from ...home.roles import Role
from .channels import SensorChannel

T = TypeVar("T")


class StateKind(Enum):
    ASLEEP = auto()
    OFF_THE_MAT = auto()  # asleep, but rolled to where the bed's mat feels nothing
    SEATED = auto()  # on one mat: a seat, or a bed while awake
    SETTLED = auto()  # in a room, moving little
    BUSY = auto()  # in a room, on their feet
    WALKING = auto()  # between rooms
    UNWATCHED = auto()  # sitting down, in a home where no sensor would show that
    STILL = auto()  # at home, where no sensor notices
    MOTIONLESS = auto()  # the same for hours. It is rare, but without it a long silence would pass for sleep.
    ERRAND = auto()  # absences are either short or long, which one exponential duration cannot say
    TRIP = auto()


class ActivityState(NamedTuple):
    kind: StateKind
    category: Category
    room: str | None = None
    owner: str | None = None  # whose room or seat it is
    seat: SensorChannel | None = None

    @property
    def asleep(self) -> bool:
        return self.kind in (StateKind.ASLEEP, StateKind.OFF_THE_MAT)

    @property
    def out(self) -> bool:
        return self.kind in (StateKind.ERRAND, StateKind.TRIP)


_IN_ROOM: dict[RoomKind, tuple[StateKind, Category]] = {
    "bathroom": (StateKind.BUSY, Category.BATHROOM),
    "kitchen": (StateKind.BUSY, Category.COOKING),
    "living": (StateKind.SETTLED, Category.RELAXING),
    "office": (StateKind.SETTLED, Category.WORKING),
    "bedroom": (StateKind.SETTLED, Category.OTHER),
    "other": (StateKind.SETTLED, Category.OTHER),
}
_ON_SEAT = {"dining_chair": Category.EATING, "desk": Category.WORKING, "toilet": Category.BATHROOM}
SOCIABLE = (Category.EATING, Category.COOKING, Category.RELAXING)
USED_FOR = {
    "fridge": Category.COOKING,
    **dict.fromkeys(COOKERS, Category.COOKING),
    "toilet": Category.BATHROOM,
    "shower": Category.BATHROOM,
    "wardrobe": Category.DRESSING,
    "pillbox": Category.MEDICATION,
    "desk": Category.WORKING,
    "dining_chair": Category.EATING,
    "tv": Category.RELAXING,
    "sofa": Category.RELAXING,
}


def activity_states(home: Home, channels: tuple[SensorChannel, ...], resident: str) -> list[ActivityState]:
    """Every resident of a home gets equally many, in the same order."""
    channels = tuple(channel for channel in channels if channel.kind not in HAZARD_KINDS)
    places = _evened(home, resident, lambda anyone: _sleeping_places(home, channels, anyone))
    found = [ActivityState(StateKind.ASLEEP, Category.SLEEPING, room, seat=bed) for room, bed in places]
    if any(channel.role is Role.BED for channel in channels):
        found.append(ActivityState(StateKind.OFF_THE_MAT, Category.SLEEPING, places[0][0]))
    for seat in _evened(home, resident, lambda anyone: _seats(home, channels, anyone)):
        category = _ON_SEAT.get(seat.object or "", Category.RELAXING)
        found.append(ActivityState(StateKind.SEATED, category, seat.room, seat.owner, seat))
    for key, room in home.rooms.items():
        if room.kind in _IN_ROOM and any(channel.room == key and not channel.mat for channel in channels):
            found.append(ActivityState(*_IN_ROOM[room.kind], key, room.owner))
    # With only its cupboards and cooker to go by, eating in a kitchen would come to stand for cooking there.
    with_motion = {channel.room for channel in channels if channel.role is Role.MOTION}
    kitchens = [state.room for state in found if state.category is Category.COOKING and state.room in with_motion]
    found += [ActivityState(StateKind.SETTLED, Category.EATING, room) for room in kitchens[:1]]
    found += _at_objects(channels, resident, found)
    found += _unwatched(home, channels)
    can_tell = any(c.role is Role.EXIT or (c.tells_absence and c.owner == resident) for c in channels)
    out = Category.AWAY if can_tell else Category.UNKNOWN
    return [
        *found,
        ActivityState(StateKind.WALKING, Category.OTHER),
        ActivityState(StateKind.STILL, Category.OTHER),
        ActivityState(StateKind.MOTIONLESS, Category.OTHER),
        ActivityState(StateKind.ERRAND, out),
        ActivityState(StateKind.TRIP, out),
    ]


def _unwatched(home: Home, channels: tuple[SensorChannel, ...]) -> list[ActivityState]:
    """Where nothing watches people sit or go to bed, hours of quiet by day are ordinary, and are not sleep."""
    restful = [None, *(key for key, room in home.rooms.items() if room.kind in ("living", "bedroom"))]
    watched = any(c.object in ("sofa", "chair") or (c.role is Role.MOTION and c.room in restful) for c in channels)
    return [] if watched else [ActivityState(StateKind.UNWATCHED, Category.OTHER)]


def _evened(home: Home, resident: str, choices: Callable[[str], list[T]]) -> list[T]:
    """The resident's choices, repeated until they are as many as anybody's."""
    most = max(len(choices(anyone)) for anyone in home.residents)
    return (choices(resident) * most)[:most]


def _seats(home: Home, channels: tuple[SensorChannel, ...], resident: str) -> list[SensorChannel]:
    """Couples sit on each other's beds. In a larger household that is left out, to keep states few."""
    mats = [channel for channel in channels if channel.mat]
    if len(home.residents) <= 2:
        return mats
    return [mat for mat in mats if mat.role is not Role.BED or mat.owner in (resident, None)] or mats


def _sleeping_places(
    home: Home, channels: tuple[SensorChannel, ...], resident: str
) -> list[tuple[str | None, SensorChannel | None]]:
    """Rooms and beds: the resident's own, or failing that those that are nobody's."""
    for owner in (resident, None):
        beds = [channel for channel in channels if channel.object == "bed" and channel.owner == owner]
        rooms = [key for key, room in home.rooms.items() if room.kind == "bedroom" and room.owner == owner]
        if beds:
            return [(bed.room, bed) for bed in [bed for bed in beds if bed.mat] or beds]
        if rooms:
            return [(room, None) for room in rooms]
    return [(None, None)]


def _at_objects(channels: tuple[SensorChannel, ...], resident: str, found: list[ActivityState]) -> list[ActivityState]:
    """One state for each activity that an object gives away and no room or seat stands for."""
    covered = {state.category for state in found}
    added = {}
    for channel in sorted(channels, key=lambda channel: channel.owner != resident):
        category = USED_FOR.get(channel.object or "")
        if category and category not in covered and category not in added:
            seated = category in (Category.WORKING, Category.EATING, Category.RELAXING)
            added[category] = ActivityState(StateKind.SETTLED if seated else StateKind.BUSY, category, channel.room)
    return [added[category] for category in sorted(added)]


class StateSpace:
    def __init__(self, home: Home) -> None:
        of_sensors = [SensorChannel.of(home, key, sensor) for key, sensor in home.sensors.items()]
        self.home = home
        self.channels = tuple(dict.fromkeys(of_sensors))
        self.channel_of = np.array([self.channels.index(channel) for channel in of_sensors], np.intp)
        self.states = [activity_states(home, self.channels, resident) for resident in home.residents]
        self.shape = (len(self.states), len(self.states[0]))  # residents, states

        places = [channel.mat or channel.room or channel for channel in self.channels]
        self.place_of = np.array([places.index(place) for place in places], np.intp)  # a channel's mat, or else room
        rooms = [*home.rooms, None]
        self.room_of = np.eye(len(rooms), dtype=bool)[[rooms.index(channel.room) for channel in self.channels], :-1]
        halls = np.array([room.kind == "hall" for room in home.rooms.values()], bool)
        self._lived_in = self.room_of[:, ~halls].astype(np.float32)
        self.is_mat = np.array([channel.mat is not None for channel in self.channels], bool)
        self.is_motion = np.array([channel.role is Role.MOTION for channel in self.channels], bool)
        self.sees_all = self.is_motion & np.array([channel.object is None for channel in self.channels], bool)
        self.watched = self.room_of[self.sees_all].any(axis=0)  # (rooms,): a motion sensor takes in the whole of it

        self.in_category = self._table([[s.category is c for c in CATEGORIES] for s in self._all()])
        self.in_room = self._table([[s.room == room for room in home.rooms] for s in self._all()])
        self.unplaced = self._table([[s.room is None and not s.out] for s in self._all()])
        self.at_home = self._table([[not s.out] for s in self._all()])

        # Residents who own no sensor cannot be told apart, so whatever is believed of one is believed of all.
        owners = {channel.owner for channel in self.channels}
        nameless = np.array([resident not in owners for resident in home.residents])
        alike = np.outer(nameless, nameless) | np.eye(len(nameless), dtype=bool)
        self.alike, self._any_alike = alike / alike.sum(axis=1), bool(nameless.sum() > 1)

    def pooled(self, beliefs: NDArray) -> NDArray[np.float64]:
        """(ticks, residents, anything), shared out among those who are alike."""
        return self.alike @ beliefs if self._any_alike else beliefs.astype(np.float64, copy=False)

    def occupied(self, active: NDArray[np.bool_]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """For (ticks, rooms other than halls): how many mats are pressed, and whether there is motion with none."""
        channels = active.T.astype(np.float32)
        seated, moving = ((self._lived_in.T * kind @ channels).T for kind in (self.is_mat, self.is_motion))
        return seated, (moving > 0) & (seated == 0)

    def _all(self) -> list[ActivityState]:
        return [state for own in self.states for state in own]

    def _table(self, rows: list[list[bool]]) -> NDArray[np.bool_]:
        return np.array(rows, bool).reshape(*self.shape, len(rows[0]))


def project(beliefs: NDArray, table: NDArray) -> NDArray[np.float64]:
    """Takes (ticks, residents, states) through (residents, states, things) to (ticks, residents, things)."""
    return (beliefs.swapaxes(0, 1) @ table.astype(np.float64, copy=False)).swapaxes(0, 1)
