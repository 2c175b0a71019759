"""Writes what the pipeline found."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from sqlalchemy import Connection

from ..home.activities import Category
from ..home.alerts import Alert, Resolution
from ..home.config import Home
from ..store.alerts import open_topics, raise_alert, resolve_alert
from ..store.estimates import revise
from ..store.measures import replace_measures
from ..store.residents import Belief, append_beliefs
from ..store.sensors import replace_faults
from .pipeline import Outcome


def write_revisable(connection: Connection, home: Home, outcome: Outcome, start: float) -> None:
    """The results, from `start` on, that late inputs may change."""
    if outcome.hindsights:
        revise(connection, home, outcome.hindsights)
    replace_measures(connection, start, outcome.judged)
    replace_faults(connection, start, outcome.faults)


def write_spoken(connection: Connection, home: Home, outcome: Outcome, deliver: bool) -> None:
    """What was said at the time, which stands for good."""
    for change in outcome.alerts:
        if isinstance(change, Alert):
            raise_alert(connection, change, deliver)
        else:
            resolve_alert(connection, change)
    rooms = {span.resident: span.room for account in outcome.hindsights[-1:] for span in account.spans}
    for column, resident in enumerate(home.residents):
        append_beliefs(connection, resident, _beliefs_of(outcome, column), rooms.get(resident))


def write_absence(connection: Connection, home: Home, since: float) -> None:
    """Nothing was believed while the daemon was not running."""
    for resident in home.residents:
        append_beliefs(connection, resident, [Belief(since, Category.UNKNOWN, 0.0)], None)


def reconcile_alerts(
    connection: Connection, standing: Mapping[str, Alert], sighted: bool, now: float, deliver: bool
) -> None:
    """After going over the past in silence: says only what still holds, and ends what no longer does."""
    stored = open_topics(connection)
    for topic in sorted(stored - standing.keys()):
        resolve_alert(connection, Resolution(now, topic, "Now that more is known, this no longer holds."))
    for topic, alert in standing.items():
        # Blindness stays open a while after sight returns, in case it comes back; by then it is no news.
        if topic not in stored and not (sighted and alert.kind == "blind"):
            raise_alert(connection, alert._replace(time=now), deliver)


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
