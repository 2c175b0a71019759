"""`night_exit`: an outer door was used after people had gone to bed, and nobody has come back in.

Going out at night is never learned as normal unless a caregiver says so. Only false alarms teach: those that ended with
someone stirring indoors although the door had not moved again.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home
from ...home.stopwatch import Latest, Previous
from ...occupancy.event_filter import DOORSTEP
from ...sensors.roles import Mask, Senses, any_of, held
from ..phrases import capital, sole_resident, someone, the_sensor, when
from .limit import Limit
from .rule import Episode, Rule, Scene, since

OUTSIDE_FOR = 10 * MINUTE
UNSEEN_WAY_BACK = 40 * MINUTE  # the most allowed where people often get from this door to a seat unseen
SETTLED = HOUR  # this much stillness at night means that people had gone to bed
DEEP_NIGHT = 2 * HOUR  # this far into the night, someone who lives alone should have


class NightExit(Rule):
    def __init__(self, home: Home, senses: Senses, key: str) -> None:
        self._home, self._beds, self._exits, self._key = home, senses.beds, senses.exits, key
        self._all_have_beds = senses.all_have_beds
        self._door = np.array([other == key for other in home.sensors], bool)
        same_room = np.array([sensor.room == home.sensors[key].room for sensor in home.sensors.values()], bool)
        self._beside = same_room & senses.motion & ~self._door
        self._further = ~(self._beside | self._door | senses.beds)
        self._stir_before, self._out_before = Previous(), Previous(False)
        self._last_woke, self._last_leaving, self._last_back, self._last_excused = (Latest() for _ in range(4))
        self._any_hour, self._nights = Limit(OUTSIDE_FOR, most=UNSEEN_WAY_BACK), Limit(OUTSIDE_FOR, most=DAY)
        self.episodes = [Episode(f"night_exit:{key}", self._any_hour, self._nights)]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        life, frame = scene.life, scene.frame
        last_used, used = life.last_of(self._door), any_of(life.signs, self._door)
        coming_home = self._out_before.run(life.out) & life.arrived
        left = self._last_leaving.run(last_used, used & self._bedtime(scene) & ~coming_home & scene.ordinary)

        # The sensors beside the door may trail it as someone goes out.
        back = (life.last_of(self._further) > last_used) | (life.last_of(self._beside) > last_used + DOORSTEP)
        if self._all_have_beds:
            back |= frame.level[:, self._beds].all(axis=1)
        returned = left <= self._last_back.run(last_used, back)
        over = returned | (left <= self._last_excused.run(last_used, ~scene.ordinary))
        due = self._nights.exceeded(scene, ~life.unseen, over | used, teaches=~used)
        due &= self._any_hour.exceeded(scene, ~life.unseen, back | used, teaches=~any_of(life.signs, self._exits))
        yield from self.episodes[0].follow(
            scene,
            due,
            over,
            alert=lambda row: self._alert(scene.time(row), float(last_used[row])),
            ending=lambda _: "Someone is moving about indoors again.",
            all_clear=returned & life.confirmed,
        )

    def _bedtime(self, scene: Scene) -> Mask:
        """(ticks,): it is night, and this is not just a late evening."""
        frame, settings = scene.frame, self._home.alerts
        at_night = scene.between(settings.night_from, settings.night_until)
        into_night, stir = since(settings.night_from, frame.wall_clock), scene.life.last_of(~self._beds)
        woke = self._last_woke.run(frame.ends, stir > self._stir_before.run(stir) + SETTLED)
        unattended = (len(self._home.residents) <= 1) | held(frame, self._beds)
        return at_night & ((woke >= frame.ends - into_night) | unattended & (into_night >= DEEP_NIGHT))

    def _alert(self, now: int, used: float) -> Alert:
        home, resident = self._home, sole_resident(self._home)
        message = (
            f"{someone(home, resident)} may have gone out in the night. {capital(the_sensor(home, self._key))} fired "
            f"at {when(home, used, now)}, and nobody has been seen to come back in."
        )
        return Alert(now, self.episodes[0].topic, "night_exit", "urgent", message, resident, evidence=(self._key,))
