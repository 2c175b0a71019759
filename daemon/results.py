"""Writes what the pipeline found."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from sqlalchemy import Connection

from ..home.activities import Category
from ..home.alerts import NO_LONGER_HOLDS, Alert, Resolution
from ..home.clock import TICK
from ..home.config import Home
from ..rules.alerts.blind import SIGHTED_FOR
from ..store.absences import note_return
from ..store.alerts import open_alerts, raise_alert, resolve_alert, take_up_delivery
from ..store.category_names import respell
from ..store.estimates import revise
from ..store.gaps import read_gaps
from ..store.habit_changes import replace_pattern_days
from ..store.measures import replace_measures
from ..store.residents import Belief, append_beliefs
from ..store.sensors import replace_faults, save_doubts, save_profiles
from ..store.visits import replace_visits
from .pipeline import Outcome


def write_revisable(connection: Connection, home: Home, outcome: Outcome, start: float, changed_since: float) -> None:
    """The results, from `start` on, that late inputs may change."""
    if accounts := [account for account in outcome.hindsights if account.end > changed_since]:
        revise(connection, home, accounts)
        respell(connection, accounts[-1], accounts[0].start)
    replace_measures(connection, start, outcome.judged)
    replace_pattern_days(connection, start, outcome.patterns)
    replace_faults(connection, start, outcome.faults)
    replace_visits(connection, start, outcome.visits)
    for alert in outcome.alerts:
        if isinstance(alert, Alert) and alert.kind == "returned" and alert.resident:
            note_return(connection, alert.resident, alert.time)
    save_doubts(connection, outcome.doubts)
    save_profiles(connection, outcome.profiles)


def write_live(connection: Connection, home: Home, outcome: Outcome, deliver: bool) -> None:
    """What was said at the time, which stands for good."""
    for change in outcome.alerts:
        if isinstance(change, Alert):
            raise_alert(connection, change, deliver)
        else:
            resolve_alert(connection, change)
    for column, resident in enumerate(home.residents):
        room = outcome.beliefs[-1][1].rooms[column]
        append_beliefs(connection, resident, _beliefs_of(outcome, column), room)


def write_endings(connection: Connection, outcome: Outcome) -> None:
    """While going over the past in silence. An alert that stayed open would hide the next one on its topic."""
    for change in outcome.alerts:
        if isinstance(change, Resolution):
            resolve_alert(connection, change)


def write_absence(connection: Connection, home: Home, since: float) -> None:
    """Nothing was believed while the daemon was not running."""
    for resident in home.residents:
        append_beliefs(connection, resident, [Belief(since, Category.UNKNOWN, 0.0)], None)


def reconcile_alerts(connection: Connection, standing: Mapping[str, Alert], clock: float, deliver: bool) -> None:
    """After going over the past in silence: says what holds at `clock`, and ends the notices that no longer do."""
    stored, now = {alert.topic: alert for alert in open_alerts(connection)}, clock + TICK
    for topic, alert in stored.items():
        if topic not in standing and alert.time <= clock and alert.severity != "urgent":
            resolve_alert(connection, Resolution(now, topic, NO_LONGER_HOLDS))
    if deliver:
        take_up_delivery(connection)
    for topic, alert in standing.items():
        if topic not in stored and not (alert.kind == "blind" and _sight_has_just_returned(connection, clock)):
            raise_alert(connection, alert._replace(time=now), deliver)


def _sight_has_just_returned(connection: Connection, clock: float) -> bool:
    """Blindness stays open a while after a gap, in case it comes back; by then it is no news."""
    gaps = read_gaps(connection, clock - SIGHTED_FOR, clock)
    return bool(gaps) and all(gap.end is not None for gap in gaps)


def _beliefs_of(outcome: Outcome, column: int) -> list[Belief]:
    """Each change of mind, and the last tick of each batch."""
    found = []
    for ticks, beliefs in outcome.beliefs:
        activity = beliefs.activity[:, column]
        rows = np.append(np.flatnonzero(np.diff(activity, prepend=-1)), -1)
        columns = (ticks[rows], activity[rows], beliefs.confidence[rows, column].astype(np.float64).round(2))
        for time, name, confidence in zip(*(values.tolist() for values in columns), strict=True):
            found.append(Belief(time, beliefs.names[name], confidence))
    return found
