"""Runs events through the whole pipeline."""

import sqlite3
from contextlib import closing

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.daemon.replay import replay
from kettleon.home.alerts import Alert
from kettleon.home.clock import tick_after, tick_floor
from kettleon.home.events import Events
from kettleon.store.database import Store
from kettleon.store.progress import read_progress


def as_events(events):
    return events if isinstance(events, Events) else Events.of(events)


def run(home, events, until=None, gaps=(), answers=()):
    """The Outcome, with no database. A part that throws fails the test."""
    events = as_events(events)
    pipeline = Pipeline(home, tick_floor(events.time[0]))
    outcome = pipeline.advance(Inputs(events, gaps, answers), tick_floor(until or tick_after(events.time[-1])))
    pipeline.look_back(outcome)
    for error in outcome.failures.values():
        raise error
    return outcome


def raised(outcome, *kinds):
    return [alert for alert in outcome.alerts if isinstance(alert, Alert) and (not kinds or alert.kind in kinds)]


def replay_into(path, home, events, until=None, gaps=(), labels=()):
    """Replays into the database at `path`, as `kettleon replay` does. Returns `path`."""
    with Store(path, "create") as store:
        replay(store, home, as_events(events), labels, gaps, until)
        with store.reading() as connection:
            assert not read_progress(connection).failures
    return path


def rows(path, query, *parameters):
    """Reads as an outside program would, with none of Kettleon's code."""
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query, parameters).fetchall()
