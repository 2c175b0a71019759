"""`overstay`: someone has stopped moving in a bathroom, and there is reason to think that they are still in it.

There are three such reasons, each timed against its own past in this home. One that often misleads here, such as a
door sensor wired the other way round, soon earns a limit so long that it no longer matters.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..home.alerts import Alert, Resolution
from ..home.clock import DAY, HOUR, MINUTE, TICK
from ..home.config import Home
from ..home.stopwatch import Latest, Previous, Stopwatch
from .phrases import duration, sole_resident, someone, the_room, the_sensor, when
from .rule import MARKED_AWAY, Episode, Limit, Rule, Scene
from .senses import Mask, Senses, any_of, held

SWING = 10  # seconds for which a closing door still sets off the sensors behind it
HOLD = 2 * MINUTE  # a motion sensor that stays on for longer is seeing fresh movement
PASSAGE = 3 * MINUTE  # whoever walks in or out sets something off within this time
SETTLED = 5 * MINUTE  # a room that has been still for this long has nobody moving about in it
LOST_TRACK = 10 * MINUTE  # of blindness, in which they may well have come out
DOOR_TRIAL_DAYS = 2  # enough to see whether a shut door means anything here


class Overstay(Rule):
    def __init__(self, home: Home, senses: Senses, room: str) -> None:
        self._home, self._room = home, room
        sensors = list(home.sensors.values())
        rooms = np.array([sensor.room or "" for sensor in sensors], str)
        kinds = np.array([home.room_kind(sensor) for sensor in sensors], str)
        here, outside = rooms == room, (rooms != room) & senses.telling
        doors = here & np.array([(sensor.kind, sensor.object) == ("door", None) for sensor in sensors], bool)
        toilets = np.array([sensor.object == "toilet" for sensor in sensors], bool)
        self._inside, self._outside, self._mats = here & ~doors & senses.human, outside, outside & senses.mats
        self._doors, self._seats = doors & senses.stateful, here & senses.stateful & (senses.mats | toilets)
        self._moving = here & senses.motion & ~self._seats
        self._moving_is_human = not senses.wary_of_pets
        self._doorways = doors | senses.motion & np.isin(kinds, ("hall", "bedroom"))
        beyond = outside & ~self._doorways & ~senses.exits
        self._rooms = [beyond & (rooms == other) for other in np.unique(rooms[beyond])]
        self._residents = max(len(home.residents), 1)

        self._last_moving, self._last_entered, self._last_passed, self._last_refuted = (Latest() for _ in range(4))
        self._moved_before, self._stirred_before = Previous(), [Previous() for _ in self._rooms]
        self._lost = Stopwatch()
        limit = home.alerts.overstay_minutes * MINUTE
        self._seated = Limit(limit, most=2 * HOUR)
        self._shut_in = Limit(limit, most=DAY, margin=2, at_first=np.inf, first_days=DOOR_TRIAL_DAYS)
        # Pulse sensors rest after each report, and so miss people passing. For someone who lives alone the inactivity
        # rule does better with them; in a shared home nothing else can, so they are used once they have been tried.
        watched = (self._doorways & senses.stateful).any()
        least = limit if watched or self._residents > 1 else np.inf
        self._not_seen_out = Limit(least, most=DAY, margin=3, at_first=0 if watched else np.inf)
        self.episodes = [Episode(f"overstay:{room}", self._seated, self._shut_in, self._not_seen_out)]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        frame, life = scene.frame, scene.life
        last_in = life.last_of(self._inside)
        moved = np.maximum(last_in, self._last_moving.run(frame.ends - HOLD, held(frame, self._moving)))
        moved_before = self._moved_before.run(moved)
        stirred, seen = moved > moved_before, any_of(frame.available, self._inside)
        last_doorway = life.last_stir(self._doorways)
        # One sign out of nowhere is a draught or a sunbeam, but motion that lasts is someone, or a pet.
        entering = any_of(life.signs, self._inside) & (np.maximum(moved_before, last_doorway) > last_in - PASSAGE)
        lasting = stirred & (moved > last_in) & self._moving_is_human
        entered = self._last_entered.run(moved, entering | lasting)
        refuted = self._all_elsewhere(scene, moved) | (self._lost.run(~seen, seen) * TICK >= LOST_TRACK) | scene.empty
        present = entered > self._last_refuted.run(moved, refuted)

        passed = self._last_passed.run(moved, self._passed(scene, moved, last_doorway))
        reasons = [(self._not_seen_out, present & (entered > passed))]
        if self._doors.any():
            shut = ~any_of(frame.level, self._doors) & (last_in > life.last_of(self._doors) + SWING)
            reasons.append((self._shut_in, present & shut))
        if self._seats.any():
            reasons.append((self._seated, (any_of(frame.level, self._seats) | ~seen) & ~refuted))
        yield from self.episodes[0].follow(
            scene,
            due=np.any([limit.exceeded(scene, seen, stirred | ~holds) for limit, holds in reasons], axis=0),
            over=stirred | ~np.any([holds for _, holds in reasons], axis=0),
            alert=lambda row: self._alert(scene, row, float(moved[row])),
            ending=lambda row: self._ending(scene, row, bool(stirred[row])),
        )

    def _all_elsewhere(self, scene: Scene, moved: NDArray[np.float64]) -> Mask:
        """(ticks,): everyone who lives here is on a mat in another room, but for one who has just been seen in one."""
        frame, life = scene.frame, scene.life
        on_mats = (frame.level[:, self._mats] & frame.trusted[:, self._mats]).sum(axis=1)
        about = life.last_of(self._outside & ~self._mats) > np.maximum(moved, frame.ends - TICK - 1)
        return (on_mats + (about if self._residents == 1 else 0) >= self._residents) & ~scene.visitors | life.out

    def _passed(self, scene: Scene, moved: NDArray[np.float64], last_doorway: NDArray[np.float64]) -> Mask:
        """(ticks,): soon after the last movement inside, a doorway stirred, or a room that had been still."""
        passed = (last_doorway > moved) & (last_doorway < moved + PASSAGE)
        for room, previous in zip(self._rooms, self._stirred_before, strict=True):
            last = scene.life.last_stir(room)
            passed |= (last > moved) & (last < moved + PASSAGE) & (last > previous.run(last) + SETTLED)
        return passed

    def _alert(self, scene: Scene, row: int, moved: float) -> Alert:
        home, now, resident = self._home, scene.time(row), sole_resident(self._home)
        key = list(home.sensors)[int(np.where(self._inside, scene.life.latest[:, row], -np.inf).argmax())]
        message = (
            f"{someone(home, resident)} may need help in {the_room(self._room)}. Nothing has moved there for "
            f"{duration(now - moved)}, since {when(home, moved, now)}, and nobody was seen to come out. "
            f"Based on {the_sensor(home, key)}."
        )
        return Alert(now, self.episodes[0].topic, "overstay", "urgent", message, resident, evidence=(key,))

    def _ending(self, scene: Scene, row: int, stirred: bool) -> str:
        if scene.empty[row]:
            return MARKED_AWAY
        room = the_room(self._room)
        return f"There is movement in {room} again." if stirred else f"Nobody seems to be in {room} any more."
