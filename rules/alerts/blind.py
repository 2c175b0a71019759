"""`blind`: Kettleon cannot see the home."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Alert, Resolution
from ...home.clock import MINUTE, TICK
from ...home.config import Home
from ...home.phrases import when
from ...home.stopwatch import Stopwatch
from ...occupancy.state import Occupancy
from .rule import Episode, Rule

BLIND_FOR = 30 * MINUTE
SIGHTED_FOR = 15 * MINUTE  # a connection that comes and goes faster than this is one episode


class Blind(Rule):
    def __init__(self, home: Home) -> None:
        self._home = home
        self._blind, self._sighted, self._troubled = Stopwatch(), Stopwatch(), Stopwatch()
        self.episodes = [Episode("blind")]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        unseen = state.life.unseen & ~state.paused
        over = self._sighted.run(~unseen, unseen) * TICK >= SIGHTED_FOR
        blind = self._blind.run(unseen, over)
        due, began = unseen & (blind * TICK >= BLIND_FOR), state.frame.ends - self._troubled.run(blind > 0, over) * TICK

        def alert(row: int) -> Alert:
            home, now, total = self._home, state.time(row), state.frame.blind[row]
            lost = tuple(key for key, seen in zip(home.sensors, state.frame.available[row], strict=True) if not seen)
            message = f"Kettleon has not been able to see {'any' if total else 'most'} of the home's sensors since"
            zone = " (UTC)" * (home.timezone == "UTC")  # as it is until Home Assistant has told the home's own
            message += f" {when(home, began[row], now)}{zone}, so it cannot tell whether all is well. Check the power,"
            message += f" {'the network' if total else 'their hub'} and Home Assistant."
            return Alert(now, "blind", "blind", "notice", message, evidence=() if total else lost)

        def ending(row: int) -> str:
            return "Watching has been paused." if state.paused[row] else "Kettleon can see the home again."

        yield from self.episodes[0].follow(state, due, over, alert, ending)
