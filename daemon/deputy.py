"""Raises urgent alerts while the engine cannot: it is learning the home afresh, waiting for a fit, or failing.

The deputy is a second pipeline that knows only the last two days, so it starts quickly and judges as a new installation
would. When the engine is back, it keeps the deputy's alerts that it agrees with and resolves the others.
"""

from __future__ import annotations

from ..home.alerts import Answer, Resolution
from ..home.clock import DAY, HOUR
from ..home.config import Home
from ..store.alerts import raise_alert, resolve_alert
from ..store.answers import mode_ends
from ..store.database import Store
from .inputs import read_inputs
from .pipeline import MODES, Pipeline

MEMORY = 2 * DAY
OLDEST_NEWS = HOUR  # an older alert may rest on what the deputy has not seen, such as the start of a holiday


class Deputy:
    """It keeps state as it goes, so after an error it must be replaced."""

    def __init__(self, store: Store, home: Home, watched_until: float, now: int) -> None:
        self._store, self._pipeline = store, Pipeline(home, now - MEMORY)
        self._news_since = max(watched_until, now - OLDEST_NEWS)
        self._raised: set[str] = set()

    @property
    def clock(self) -> int:
        return self._pipeline.clock

    def watch(self, until: int) -> None:
        inputs = read_inputs(self._store, self.clock, until)
        outcome = self._pipeline.advance(inputs._replace(answers=[*self._modes(), *inputs.answers]), until)
        with self._store.writing() as connection:
            for change in outcome.alerts:
                if isinstance(change, Resolution) and change.topic in self._raised:
                    resolve_alert(connection, change)
                    self._raised.remove(change.topic)
            for topic, alert in self._pipeline.open_alerts.items():
                if alert.severity == "urgent" and alert.time > self._news_since and topic not in self._raised:
                    raise_alert(connection, alert._replace(time=until), deliver=True)
                    self._raised.add(topic)

    def _modes(self) -> list[Answer]:
        """Those that are on, which may have been set long before the deputy's memory begins."""
        with self._store.reading() as connection:
            ends = {mode: mode_ends(connection, mode, self.clock) for mode in MODES}
        return [Answer(self.clock, mode, until=ends[mode]) for mode in MODES if ends[mode]]
