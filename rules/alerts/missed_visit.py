"""`missed`: nobody was seen to come for a visit that the family has listed, or that had become regular."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Alert, Resolution, visit_topic
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home
from ...home.phrases import capital
from ...home.stopwatch import Latest
from ...occupancy.state import Occupancy
from .rule import Episode, Rule

STANDS_FOR = DAY // 2  # so that the next day's is news again


class MissedVisit(Rule):
    def __init__(self, home: Home, name: str | None) -> None:
        """With no `name`, it is about the visits that were learned."""
        self._name, self._column = name, [*home.visits, None].index(name)
        self._resident = home.visits[name].resident if name else None
        self._last_missed = Latest()
        self.episodes = [Episode(visit_topic(name) if name else "regular_visit", excusable=True)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        visits, ends = state.visits, state.frame.ends
        missed, came = visits.missed[:, self._column], visits.came[:, self._column]
        # A visit that was only learned may have been for whoever is away.
        missed = missed & (self._resident not in state.absent if self._name else not state.absent)
        yield from self.episodes[0].follow(
            state,
            due=missed,
            over=came & ~missed | (ends > self._last_missed.run(ends, missed) + STANDS_FOR),
            away=state.away,
            alert=lambda row: self._alert(state.time(row), int(visits.due_at[row, self._column])),
            ending=lambda row: "A visitor has come since." if came[row] else "That visit's time has passed.",
        )

    def _alert(self, now: int, due_at: int) -> Alert:
        clock = f"{due_at // HOUR:02}:{due_at % HOUR // MINUTE:02}"
        if self._name:
            message = f"{capital(self._name.replace('_', ' '))}: no visit was seen. It was expected at {clock}."
        else:
            message = f"Someone usually seems to visit at about {clock}, and today no visit was seen."
        return Alert(now, self.episodes[0].topic, "missed", "notice", message, self._resident)
