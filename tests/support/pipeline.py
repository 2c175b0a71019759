"""Runs events through the whole pipeline."""

import sqlite3
from contextlib import closing

from kettleon.daemon.engine import Engine
from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.home.alerts import Alert
from kettleon.home.clock import tick_after, tick_floor
from kettleon.home.events import Events
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.store.gaps import save_gap
from kettleon.store.labels import add_labels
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


def replay_into(path, home, events, until=None, gaps=(), labels=(), live=False):
    """Stores the inputs at `path` and runs the engine, as `kettleon replay` does. Returns `path`."""
    events = as_events(events)
    with Store(path, "create") as store, Engine(store, home, live) as engine:
        with store.writing() as connection:
            add_events(connection, events)
            add_labels(connection, labels)
            for gap in gaps:
                save_gap(connection, gap)
        engine.advance(until or tick_after(events.time[-1]))
        with store.reading() as connection:
            assert not read_progress(connection).failures
    return path


def rows(path, query, *parameters):
    """Reads as an outside program would, with none of Kettleon's code."""
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query, parameters).fetchall()
