"""A simulated home of one, whose habits change after three ordinary weeks."""

from copy import deepcopy
from functools import cache

import numpy as np

from benchmarks.drift import drift_pipeline
from kettleon.daemon.pipeline import Inputs
from kettleon.evaluation.backtest import advance
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor
from kettleon.home.events import Event, Events, State

ONSET = 21
SCENARIO = Scenario(days=ONSET + 20, residents=1, pulse=True)


@cache
def plain():
    return simulate(SCENARIO)


def in_the_kitchen_at_night(days=20):
    """A quarter of an hour there, some time between 01:30 and 03:30."""
    hours = np.random.default_rng(0).uniform(1.5, 3.5, days)
    starts = [SCENARIO.time(ONSET + day, 0) + hour * HOUR for day, hour in enumerate(hours)]
    added = [Event(start + minute * MINUTE, "kitchen_motion", State.ON) for start in starts for minute in range(15)]
    return Events.of([*plain().events.rows(), *added])


def without(sensors, first_hour=0, last_hour=24):
    events, since = plain().events, plain().events.time - SCENARIO.time(ONSET, 0)
    hour, theirs = since % DAY / HOUR, np.isin(events.names, sensors)[events.sensor]
    return events[~(theirs & (since > 0) & (hour >= first_hour) & (hour < last_hour))]


@cache
def _first_weeks():
    pipeline = drift_pipeline(plain().home, tick_floor(plain().start))
    advance(pipeline, Inputs(plain().events), tick_floor(SCENARIO.time(ONSET, 0)))
    return pipeline


def after_onset(events, days, answers=()):
    """The pipeline's outcome for so many days from the onset."""
    return advance(
        deepcopy(_first_weeks()), Inputs(events, answers=answers), tick_floor(SCENARIO.time(ONSET + days, 0))
    )
