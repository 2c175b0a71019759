"""Raises urgent alerts while the engine cannot: it is learning the home afresh, waiting for a fit, or failing.

The fallback is a second pipeline with the minute-by-minute rules alone, so it takes in weeks of the past in moments.
Each takes over the other's urgent alerts.
"""

from __future__ import annotations

from ..home.alerts import MODES, Answer
from ..home.clock import DAY, HOUR, TICK, tick_floor
from ..home.config import Home
from ..home.usual import MEMORY_DAYS
from ..store.alerts import raise_alert
from ..store.answers import mode_ends
from ..store.database import Store
from ..store.events import first_event_time
from .engine import STRIDE
from .inputs import learned_by, read_inputs
from .pipeline import Pipeline
from .results import write_endings

MEMORY = MEMORY_DAYS * DAY  # as long as the rules' own
OLDEST_NEWS = HOUR  # an older alert may rest on what the fallback has not seen, such as the start of a holiday


class FallbackAlerter:
    """It keeps state as it goes, so after an error it must be replaced."""

    def __init__(self, store: Store, home: Home, watched_until: float, now: int) -> None:
        with store.reading() as connection:
            start = tick_floor(max(now - MEMORY, first_event_time(connection) or now - TICK))
            learned = learned_by(connection, start)
        self._store, self._pipeline = store, Pipeline(home, start, recognising=False)
        if learned:
            self._pipeline.recall(learned)
        self._news_since = max(watched_until, now - OLDEST_NEWS)

    @property
    def clock(self) -> int:
        return self._pipeline.clock

    def watch(self, until: int) -> None:
        while self.clock < until:
            end = min(until, self.clock + STRIDE)
            inputs = read_inputs(self._store, self.clock, end)
            outcome = self._pipeline.advance(inputs._replace(answers=[*self._modes(), *inputs.answers]), end)
            with self._store.writing() as connection:
                write_endings(connection, outcome)
        with self._store.writing() as connection:
            for alert in self._pipeline.open_alerts.values():
                if alert.severity == "urgent" and alert.time > self._news_since:
                    raise_alert(connection, alert._replace(time=until), deliver=True)
        self._news_since = until

    def _modes(self) -> list[Answer]:
        """Those that are on, which may have been set long before the fallback's memory begins."""
        with self._store.reading() as connection:
            ends = {mode: mode_ends(connection, mode, self.clock) for mode in MODES}
        return [Answer(self.clock, mode, until=ends[mode]) for mode in MODES if ends[mode]]
