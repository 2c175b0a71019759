"""`blind` and `sensor_fault`: what Kettleon cannot see."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Alert, FaultChange, FaultKind, Resolution
from ...home.clock import DAY, MINUTE, TICK
from ...home.config import Home
from ...home.stopwatch import Stopwatch
from ..phrases import capital, the_sensor, when
from .rule import Episode, Rule, Scene

BLIND_FOR = 30 * MINUTE
SIGHTED_FOR = 15 * MINUTE  # a connection that comes and goes faster than this is one episode
SOUND_FOR = DAY  # and so is a fault that returns within this time
_TROUBLES: dict[FaultKind, str] = {
    "silent": "has reported nothing since {}, though the home has been in use. Check its battery and its position.",
    "stuck": "has been on without a break since {}. Unless it is right, it is stuck.",
    "flapping": "has been switching without a rest since {}. Check its mounting, its battery or its threshold.",
    "unavailable": "has been out of reach since {}. Check its battery and its connection.",
}


class Blind(Rule):
    def __init__(self, home: Home) -> None:
        self._home = home
        self._blind, self._sighted, self._troubled = Stopwatch(), Stopwatch(), Stopwatch()
        self.episodes = [Episode("blind")]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        unseen = scene.life.unseen & ~scene.paused
        over = self._sighted.run(~unseen, unseen) * TICK >= SIGHTED_FOR
        blind = self._blind.run(unseen, over)
        due, began = unseen & (blind * TICK >= BLIND_FOR), scene.frame.ends - self._troubled.run(blind > 0, over) * TICK

        def alert(row: int) -> Alert:
            home, now, total = self._home, scene.time(row), scene.frame.blind[row]
            lost = tuple(key for key, seen in zip(home.sensors, scene.frame.available[row], strict=True) if not seen)
            message = f"Kettleon has not been able to see {'any' if total else 'most'} of the home's sensors since"
            message += f" {when(home, began[row], now)}, so it cannot tell whether all is well. Check the power,"
            message += f" {'the network' if total else 'their hub'} and Home Assistant."
            return Alert(now, "blind", "blind", "notice", message, evidence=() if total else lost)

        def ending(row: int) -> str:
            return "Watching has been paused." if scene.paused[row] else "Kettleon can see the home again."

        yield from self.episodes[0].follow(scene, due, over, alert, ending)


class SensorFaults(Rule):
    def __init__(self, home: Home) -> None:
        self._home = home
        self._episodes = {key: Episode(f"sensor_fault:{key}") for key in home.sensors}
        self._mended: dict[str, float] = {}  # when each episode will be over, if its fault stays away
        self.episodes = list(self._episodes.values())

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        for change in scene.faults:
            yield from self._close(change.time)
            episode = self._episodes[change.sensor]
            if change.fault is None:
                self._mended[change.sensor] = change.time + SOUND_FOR
                continue
            self._mended.pop(change.sensor, None)
            if not episode.open:
                episode.open = True
                yield self._alert(change, _TROUBLES[change.fault])
        yield from self._close(scene.frame.end)

    def _close(self, now: float) -> Iterator[Resolution]:
        for key in [key for key, moment in self._mended.items() if moment <= now]:
            episode, message = self._episodes[key], f"{capital(the_sensor(self._home, key))} is working again."
            yield episode.end(self._mended.pop(key), message)

    def _alert(self, change: FaultChange, trouble: str) -> Alert:
        home, key = self._home, change.sensor
        message = f"{capital(the_sensor(home, key))} {trouble.format(when(home, change.since, change.time))}"
        message += " Kettleon is doing without it."
        return Alert(change.time, self._episodes[key].topic, "sensor_fault", "notice", message, evidence=(key,))
