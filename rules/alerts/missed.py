"""`missed`: a rule that the family wrote, such as "the pillbox by 10:00"."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.absences import marked_away
from ...home.alerts import LAPSED, Alert, Resolution, missed_topic
from ...home.clock import DAY, EPOCH_DAY, MINUTE, TICK
from ...home.config import Home
from ...home.day_parts import DayPart
from ...home.phrases import capital, duration, listed, sole_resident, the_sensor
from ...home.settings import WEEKDAYS, MissedRule
from ...home.stopwatch import Previous, Stopwatch
from ...occupancy.state import Occupancy
from ...sensors.roles import any_of
from .rule import Episode, Rule

WORTH_SAYING = 5 * MINUTE  # of time unseen


class Missed(Rule):
    """Each day's window runs from `after` to `by`. Its alert ends when the thing is done, or the next window opens.

    An urgent one stands until it is done, or until the next day's takes its place.
    """

    def __init__(self, home: Home, name: str, rule: MissedRule) -> None:
        self._home, self._name, self._rule = home, name, rule
        owners = {home.owner(home.sensors[key]) for key in rule.sensors}
        self._resident = rule.resident or sole_resident(home) or (owners.pop() if len(owners) == 1 else None)
        self._sensors = np.isin(list(home.sensors), rule.sensors)
        self._weekdays = np.isin(WEEKDAYS, rule.days)
        self._window: int | None = None  # counted in days
        self._windows, self._uses, self._excuses, self._unseen = Stopwatch(), Stopwatch(), Stopwatch(), Stopwatch()
        self._due_before = Previous(False)
        self.episodes = [Episode(missed_topic(name), excusable=True)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        frame, hours = state.frame, DayPart.between(self._rule.after, self._rule.by)
        # An hour that the clocks repeat stays in the window that it first belonged to.
        window, into = np.divmod(frame.wall_clock - hours.start, DAY)
        latest = np.maximum.accumulate(np.concatenate([[self._window or window[0]], window]))
        opens, self._window = np.diff(latest) > 0, int(latest[-1])
        deadline_day = window + (hours.start + hours.length) // DAY

        away = state.away | (self._resident in state.absent)
        used = any_of((frame.rises > 0) & (frame.trusted | ~frame.available), self._sensors)
        done = self._uses.run(used, opens) > 0
        unseen = self._unseen.run(any_of(~frame.available, self._sensors), opens) * TICK
        due = (into >= hours.length) & (window == latest[1:]) & self._weekdays[(deadline_day + EPOCH_DAY.weekday()) % 7]
        # Nothing is known of the window that was already open when watching began.
        due &= (self._windows.run(opens, np.zeros_like(opens)) > 0) & (self._excuses.run(away, opens) == 0)

        missed_anew = due & ~done & ~away & (self._due_before.run(due) == 0)
        yield from self.episodes[0].follow(
            state,
            due,
            over=done | opens | (self._resident in state.absent),
            away=state.away,
            all_clear=done | missed_anew,
            alert=lambda row: self._alert(state.time(row), unseen[row]),
            ending=lambda row: f"{self._title}: done now." if done[row] else self._moot(state),
        )

    @property
    def _title(self) -> str:
        return capital(self._name.replace("_", " "))

    def _moot(self, state: Occupancy) -> str:
        return marked_away(self._home, [self._resident]) if self._resident in state.absent else LAPSED

    def _alert(self, now: int, unseen: int) -> Alert:
        home, rule = self._home, self._rule
        sensors = listed([the_sensor(home, key) for key in rule.sensors], "or")
        message = f"{self._title}: nothing from {sensors} between {rule.after:%H:%M} and {rule.by:%H:%M}."
        if unseen >= WORTH_SAYING:
            message += f" It could not be seen for {duration(unseen)} of that time, so it may have been done."
        return Alert(
            now, self.episodes[0].topic, "missed", rule.severity, message, self._resident, evidence=rule.sensors
        )
