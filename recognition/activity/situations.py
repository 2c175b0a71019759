"""The hidden states of one resident: what they are doing and where, written from the description of the home."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from ...home.activities import Category
from ...home.config import Home, RoomKind
from .channels import Channel

T = TypeVar("T")


class Manner(Enum):
    ASLEEP = auto()
    OFF_THE_MAT = auto()  # asleep, but rolled to where the bed's mat feels nothing
    SEATED = auto()  # on one mat: a seat, or a bed while awake
    SETTLED = auto()  # in a room, moving little
    BUSY = auto()  # in a room, on their feet
    WALKING = auto()  # between rooms
    STILL = auto()  # at home, where no sensor notices
    MOTIONLESS = auto()  # the same for hours. It is rare, but without it a long silence would pass for sleep.
    ERRAND = auto()  # absences are either short or long, which one exponential duration cannot say
    TRIP = auto()


class Situation(NamedTuple):
    manner: Manner
    category: Category
    room: str | None = None
    owner: str | None = None  # whose room or seat it is
    seat: Channel | None = None

    @property
    def asleep(self) -> bool:
        return self.manner in (Manner.ASLEEP, Manner.OFF_THE_MAT)

    @property
    def out(self) -> bool:
        return self.manner in (Manner.ERRAND, Manner.TRIP)


_IN_ROOM: dict[RoomKind, tuple[Manner, Category]] = {
    "bathroom": (Manner.BUSY, Category.BATHROOM),
    "kitchen": (Manner.BUSY, Category.COOKING),
    "living": (Manner.SETTLED, Category.RELAXING),
    "office": (Manner.SETTLED, Category.WORKING),
    "bedroom": (Manner.SETTLED, Category.OTHER),
    "other": (Manner.SETTLED, Category.OTHER),
}
_ON_SEAT = {"dining_chair": Category.EATING, "desk": Category.WORKING, "toilet": Category.BATHROOM}
SOCIABLE = (Category.EATING, Category.COOKING, Category.RELAXING)
USED_FOR = {
    "fridge": Category.COOKING,
    "stove": Category.COOKING,
    "toilet": Category.BATHROOM,
    "shower": Category.BATHROOM,
    "wardrobe": Category.DRESSING,
    "pillbox": Category.MEDICATION,
    "desk": Category.WORKING,
    "dining_chair": Category.EATING,
    "tv": Category.RELAXING,
    "sofa": Category.RELAXING,
}


def situations(home: Home, channels: tuple[Channel, ...], resident: str) -> list[Situation]:
    """Every resident of a home gets equally many, in the same order."""
    places = _evened(home, resident, lambda anyone: _sleeping_places(home, channels, anyone))
    found = [Situation(Manner.ASLEEP, Category.SLEEPING, room, seat=bed) for room, bed in places]
    if any(channel.object == "bed" and channel.mat for channel in channels):
        found.append(Situation(Manner.OFF_THE_MAT, Category.SLEEPING, places[0][0]))
    for seat in _evened(home, resident, lambda anyone: _seats(home, channels, anyone)):
        category = _ON_SEAT.get(seat.object or "", Category.RELAXING)
        found.append(Situation(Manner.SEATED, category, seat.room, seat.owner, seat))
    for key, room in home.rooms.items():
        if room.kind in _IN_ROOM and any(channel.room == key and not channel.mat for channel in channels):
            found.append(Situation(*_IN_ROOM[room.kind], key, room.owner))
    kitchens = [situation.room for situation in found if situation.category is Category.COOKING]
    found += [Situation(Manner.SETTLED, Category.EATING, room) for room in kitchens[:1]]
    found += _at_objects(channels, resident, found)
    can_tell = any(c.object == "exit" or (c.tells_absence and c.owner == resident) for c in channels)
    out = Category.AWAY if can_tell else Category.UNKNOWN
    return [
        *found,
        Situation(Manner.WALKING, Category.OTHER),
        Situation(Manner.STILL, Category.OTHER),
        Situation(Manner.MOTIONLESS, Category.OTHER),
        Situation(Manner.ERRAND, out),
        Situation(Manner.TRIP, out),
    ]


def _evened(home: Home, resident: str, choices: Callable[[str], list[T]]) -> list[T]:
    """The resident's choices, repeated until they are as many as anybody's."""
    most = max(len(choices(anyone)) for anyone in home.residents)
    return (choices(resident) * most)[:most]


def _seats(home: Home, channels: tuple[Channel, ...], resident: str) -> list[Channel]:
    """Couples sit on each other's beds. In a larger household that is left out, to keep situations few."""
    mats = [channel for channel in channels if channel.mat]
    if len(home.residents) <= 2:
        return mats
    return [mat for mat in mats if mat.object != "bed" or mat.owner in (resident, None)] or mats


def _sleeping_places(
    home: Home, channels: tuple[Channel, ...], resident: str
) -> list[tuple[str | None, Channel | None]]:
    """Rooms and beds: the resident's own, or failing that those that are nobody's."""
    for owner in (resident, None):
        beds = [channel for channel in channels if channel.object == "bed" and channel.owner == owner]
        rooms = [key for key, room in home.rooms.items() if room.kind == "bedroom" and room.owner == owner]
        if beds:
            return [(bed.room, bed) for bed in [bed for bed in beds if bed.mat] or beds]
        if rooms:
            return [(room, None) for room in rooms]
    return [(None, None)]


def _at_objects(channels: tuple[Channel, ...], resident: str, found: list[Situation]) -> list[Situation]:
    """One situation for each activity that an object gives away and no room or seat stands for."""
    covered = {situation.category for situation in found}
    added = {}
    for channel in sorted(channels, key=lambda channel: channel.owner != resident):
        category = USED_FOR.get(channel.object or "")
        if category and category not in covered and category not in added:
            seated = category in (Category.WORKING, Category.EATING, Category.RELAXING)
            added[category] = Situation(Manner.SETTLED if seated else Manner.BUSY, category, channel.room)
    return [added[category] for category in sorted(added)]
