"""`overstay`: someone has stopped moving in a bathroom, and there is reason to think that they are still in it.

There are four such reasons, each timed against its own past in this home. One that often misleads here, such as a
door sensor wired the other way round, soon earns a limit so long that it no longer matters.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.stopwatch import Latest, Previous, Stopwatch
from ...occupancy.bathroom.layout import Layout
from ...occupancy.bathroom.movements import Movements, can_date
from ...occupancy.bathroom.triggers import Triggers
from ...sensors.roles import Mask, Senses, any_of, held
from ..phrases import duration, sole_resident, someone, the_room, the_sensor, when
from .limit import Limit
from .rule import Episode, Rule, Scene

SWING = 10  # seconds for which a closing door still sets off the sensors behind it
SLOW_DOOR = 30  # seconds that a door elsewhere may take to shut behind someone
LOST_TRACK = 10 * MINUTE  # of blindness, in which they may well have come out
DOOR_TRIAL_DAYS = 2  # enough to see whether a shut door means anything here


class Overstay(Rule):
    def __init__(self, home: Home, senses: Senses, room: str) -> None:
        self._home, self._room, self._senses = home, room, senses
        self._layout = layout = Layout(home, senses, room)
        self._residents = max(len(home.residents), 1)
        watched = (layout.doorways & senses.stateful).any()
        self._dated = can_date(layout, senses)
        self._comings = (Movements if self._dated else Triggers)(layout, senses)
        self._witnesses = layout.inside | layout.moving & self._dated
        self._moved_before, self._last_refuted, self._lost = Previous(), Latest(), Stopwatch()
        self._last_unwatched = Latest()

        limit = home.alerts.overstay_minutes * MINUTE
        self._seated = Limit(limit, most=2 * HOUR)
        self._shut_in = Limit(limit, most=DAY, margin=2, at_first=np.inf, first_days=DOOR_TRIAL_DAYS)
        # Pulse sensors rest after each report, and so miss people passing. For someone who lives alone the inactivity
        # rule does better with them; in a shared home nothing else can, so they are used once they have been tried.
        least = limit if watched or self._residents > 1 else np.inf
        margin = 2 if self._dated else 3
        self._not_seen_out = Limit(least, most=DAY, margin=margin, at_first=0 if watched else np.inf)
        # What walked in may be the pet, unless the people are nowhere else to be found.
        self._nowhere_else = Limit(limit, most=DAY)
        limits = self._seated, self._shut_in, self._not_seen_out, self._nowhere_else
        self.episodes = [Episode(f"overstay:{room}", *limits)]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        frame, life, layout = scene.frame, scene.life, self._layout
        moved, entered, glimpsed, left = self._comings.read(scene)
        stirred, seen = moved > self._moved_before.run(moved), any_of(frame.available, self._witnesses)
        elsewhere = self._all_elsewhere(scene, moved)
        doubt = (self._lost.run(~seen, seen) * TICK >= LOST_TRACK) | scene.empty
        refuted = elsewhere | doubt
        last_refuted = self._last_refuted.run(moved, refuted)
        present = entered > last_refuted

        reasons = [(self._not_seen_out, present & (entered > left))]
        if layout.doors.any():
            moved_since = life.last_of(layout.inside) > life.last_of(layout.doors) + SWING
            reasons.append((self._shut_in, present & moved_since & ~any_of(frame.level, layout.doors)))
        if layout.seats.any():
            reasons.append((self._seated, (any_of(frame.level, layout.seats) | ~seen) & ~refuted))
        if self._dated and self._senses.wary_of_pets and self._residents > 1:
            found = (life.last_stir(layout.outside) >= frame.ends - TICK) | life.out | held(frame, layout.mats)
            reasons.append((self._nowhere_else, (glimpsed > np.maximum(left, last_refuted)) & ~found))
        over = stirred | ~np.any([holds for _, holds in reasons], axis=0)
        if self._senses.wary_of_pets:  # the pet looking in is no reason to tell a family that all is well
            over &= any_of(life.signs, layout.inside | layout.doors) | refuted
        # Having lost sight of the room is no sign that it is empty, and others may be moving about the home.
        unwatched = doubt | any_of(~frame.available, layout.seats | layout.doors)
        watched = self._last_unwatched.run(moved, unwatched) < moved
        yield from self.episodes[0].follow(
            scene,
            due=np.any([limit.exceeded(scene, seen, stirred | ~holds) for limit, holds in reasons], axis=0),
            over=over,
            all_clear=over & (watched | stirred | elsewhere) & life.confirmed,
            alert=lambda row: self._alert(scene, row, float(moved[row])),
            ending=lambda row: self._ending(scene, row, bool(stirred[row])),
        )

    def _all_elsewhere(self, scene: Scene, moved: NDArray[np.float64]) -> Mask:
        """(ticks,): everyone who lives here is on a mat in another room, but for one who has just been seen in one."""
        frame, life, layout = scene.frame, scene.life, self._layout
        on_mats = (frame.level[:, layout.mats] & frame.trusted[:, layout.mats]).sum(axis=1)
        about = life.last_of(layout.outside & ~layout.mats) > np.maximum(moved + SLOW_DOOR, frame.ends - TICK - 1)
        out = life.out
        if self._dated and self._residents > 1:  # the door shows that someone has gone; only phones, that all have
            out = out & self._senses.all_tagged & ~any_of(frame.level, self._senses.tags)
        return (on_mats + (about if self._residents == 1 else 0) >= self._residents) & ~scene.visitors | out

    def _alert(self, scene: Scene, row: int, moved: float) -> Alert:
        home, now, resident = self._home, scene.time(row), sole_resident(self._home)
        latest = (scene.life.stirs if self._dated else scene.life.latest)[:, row]
        key = list(home.sensors)[int(np.where(self._witnesses, latest, -np.inf).argmax())]
        message = (
            f"{someone(home, resident)} may need help in {the_room(self._room)}. Nothing has moved there for "
            f"{duration(now - moved)}, since {when(home, moved, now)}, and nobody was seen to come out. "
            f"Based on {the_sensor(home, key)}."
        )
        return Alert(now, self.episodes[0].topic, "overstay", "urgent", message, resident, evidence=(key,))

    def _ending(self, scene: Scene, row: int, stirred: bool) -> str:
        room = the_room(self._room)
        return f"There is movement in {room} again." if stirred else f"Nobody seems to be in {room} any more."
