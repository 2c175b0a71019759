"""What a day held, hour by hour: rooms, objects, visits, long stays, walks from room to room, and activities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.activities import CATEGORIES, Category
from ....home.config import Home
from ....home.runs import runs
from ....sensors.roles import Mask
from ..period import Period
from ..priors import LONG_STAY, LONGEST_CALL, ONE_MOVE, WHOLE


class Occurrence(NamedTuple):
    """Something that is counted: in minutes, or for a visit, a walk or an object, in times."""

    kind: Literal["anywhere", "room", "object", "mat", "activity", "visitors"]
    name: str = ""  # of the room, sensor or category
    manner: Literal["", "visit", "stay", "walk"] = ""
    origin: str = ""  # the room in which a walk began
    resident: str | None = None  # as recognition sees it; None counts everyone


VISITORS = Occurrence("visitors")
MOST_SHARED = 4096  # occurrences, which is more than a large home has


@lru_cache(MOST_SHARED)
def _shared(what: Occurrence) -> Occurrence:
    """One object for all the days that held it, which is quicker to look up and to pickle."""
    return what


@dataclass(frozen=True)
class DayCounts:
    """It is part of the stored form."""

    day: date
    working: dict[str, str]  # the room of each sensor that could be believed; none for a bed or an outer door
    occurrences: list[Occurrence]
    hourly: str  # (occurrences, 24), a byte each, in hexadecimal

    @classmethod
    def of(cls, home: Home, day: Period) -> DayCounts:
        roles, hour = day.roles, day.hours.astype(np.intp).clip(0, 23)
        occurrences, ticks = zip(*_occurrences(home, day), strict=True)
        firsts = np.flatnonzero(np.diff(hour, prepend=-1))
        by_run = np.add.reduceat(np.array(ticks).view(np.uint8), firsts, axis=1, dtype=np.uint8)
        counts = by_run @ np.eye(24, dtype=np.float32)[hour[firsts]]
        seen = np.logical_or.reduce(counts, axis=1)
        # A sensor that was doubted for its silence, and spoke all the same, has missed nothing. A silent pillbox is
        # worth a word whether it is the box or the habit that has failed.
        believed = (day.seen > WHOLE) | (day.activity > 0) | roles.pillboxes
        working = roles.telling & (day.log.lost.mean(axis=0) < 1 - WHOLE) & believed
        places = np.where(roles.activity & ~roles.exits, roles.rooms, "")
        rooms = {key: room for key, room, works in zip(home.sensors, places.tolist(), working, strict=True) if works}
        held = list(map(_shared, compress(occurrences, seen.tolist())))
        return cls(day.day, rooms, held, counts[seen].astype(np.uint8).tobytes().hex())

    def table(self) -> NDArray[np.uint8]:
        """(occurrences, 24)"""
        return np.frombuffer(bytes.fromhex(self.hourly), np.uint8).reshape(-1, 24)


def _occurrences(home: Home, day: Period) -> Iterator[tuple[Occurrence, Mask]]:
    """Each with the ticks that count for it."""
    roles, keys = day.roles, list(home.sensors)
    indoors = roles.activity & ~roles.exits
    sensed = set(roles.rooms[indoors].tolist())
    rooms = {room: indoors & (roles.rooms == room) for room in home.rooms if room in sensed}
    named = () if roles.lives_alone else roles.residents
    active = {room: {who: day.active(sensors, who) for who in (None, *named)} for room, sensors in rooms.items()}
    for resident in (None, *named):
        yield Occurrence("anywhere", resident=resident), day.active(roles.activity, resident)
        for room in rooms:
            yield Occurrence("room", room, resident=resident), active[room][resident]
    for room, sensors in rooms.items():
        yield from _ways_into(room, sensors, day, active[room])
    for column in np.flatnonzero(roles.activity & (~roles.motion | (roles.objects != "") | (roles.rooms == ""))):
        yield Occurrence("object", keys[column]), day.fired[:, column]
        for number, resident in enumerate(named):
            yield Occurrence("object", keys[column], resident=resident), day.log.causes[:, column] == number
    for column, taken in zip(np.flatnonzero(roles.beds), day.log.occupied.T, strict=True):
        yield Occurrence("mat", keys[column]), taken
    for category in CATEGORIES:
        if category not in (Category.UNKNOWN, Category.OTHER):
            doing = day.log.is_doing(category)
            yield Occurrence("activity", category.value), np.logical_or.reduce(doing, axis=1)
            for number, resident in enumerate(named):
                yield Occurrence("activity", category.value, resident=resident), doing[:, number]
    yield VISITORS, day.log.crowded | _between_calls(day)


def _between_calls(day: Period) -> Mask:
    """From one use of an outer door to the next, with the home in use before, between and after: a caller's time."""
    calls, (opened, shut) = np.zeros(len(day.stirred), bool), runs(day.log.door_used, ONE_MOVE)
    for start, end in zip(shut[:-1], opened[1:], strict=True):
        calls[start:end] = (
            LONG_STAY <= end - start <= LONGEST_CALL and not day.out[max(start - LONG_STAY, 0) : end + LONG_STAY].any()
        )
    return calls


def _ways_into(
    room: str, sensors: Mask, day: Period, activity: dict[str | None, Mask]
) -> Iterator[tuple[Occurrence, Mask]]:
    active = activity[None]
    visits, stays = np.zeros_like(active), np.zeros_like(active)
    for start, end in zip(*(bounds.tolist() for bounds in runs(active, ONE_MOVE)), strict=True):
        visits[start] = stays[start + LONG_STAY : end] = True
    for resident, own in activity.items():
        yield Occurrence("room", room, "visit", resident=resident), visits & own
        yield Occurrence("room", room, "stay", resident=resident), stays & own
    before = day.log.came_from.T[sensors].ravel()
    cells = np.flatnonzero(before >= 0)
    rows, origins = cells % len(active), day.roles.rooms[before[cells]]
    for origin in sorted(set(origins.tolist())):
        walked = np.zeros_like(active)
        walked[rows[origins == origin]] = True
        yield Occurrence("room", room, "walk", origin), walked
