"""One of two real residents stops, on no mat, while the other carries on as recorded and notices nothing.

The collapses are synthetic, and who set off each sensor is model-labelled: it is drawn by how often the sensor fires
during what each resident was labelled as doing. Only collapses after which the other uses no outer door for six hours
are tried, since otherwise the one who is missing may as well have gone out.
"""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.simulator import Scenario
from kettleon.home.activities import Category
from kettleon.home.alerts import Alert
from kettleon.home.clock import HOUR, MINUTE, TICK, tick_floor
from kettleon.home.config import Home
from kettleon.home.events import State
from kettleon.sensors.roles import Roles

from .figure import Figure
from .labelled_home import LabelledHome

FIRST_DAY, EVERY = 8, 3 * HOUR
DOOR_SHUT, MISSED_AFTER = 6 * HOUR, 14 * HOUR
NOBODY = -1


def run(data: Path | None) -> Iterator[Figure]:
    folders = sorted((data / "homes").glob("aras-*")) if data else []
    cases = [LabelledHome.read(folder) for folder in folders] or [LabelledHome.simulated(Scenario(days=14))]
    months = sum(case.days for case in cases) / 30
    for name, settings in (
        ("an urgent alert", {}),
        ("a check-in or alert", {"check_in": {"speakers": ["media_player.a"]}}),
    ):
        results = [_try(case, Home.model_validate(case.home.model_dump() | settings)) for case in cases]
        hours = np.concatenate([waits for waits, _ in results]) / HOUR
        untouched = [alert for _, alerts in results for alert in alerts]
        yield Figure(f"mean wait for {name}, of {len(hours)} collapses", hours.mean(), "h")
        yield Figure("with none in 14 h", 100 * float(np.mean(hours >= MISSED_AFTER / HOUR)), "%")
        yield Figure("untouched, such alerts", len(untouched) / months, "a month")


def _try(case: LabelledHome, home: Home) -> tuple[list[float], list[Alert]]:
    """The seconds until each collapse is told, and what the untouched recording raises."""
    events, (cause, began, is_door) = case.events, _causes(case)
    pipeline, waits, untouched = Pipeline(home, case.time(0), recognising=False), [], []
    for moment in range(case.time(FIRST_DAY), case.time(case.days) - MISSED_AFTER, EVERY):
        untouched += _told(pipeline, Inputs(events), moment)
        for resident, doing in enumerate(case.true_categories[case.rows(moment - 10 * MINUTE, moment + 10 * MINUTE)].T):
            lately, soon = (events.time > moment - 10 * MINUTE), (events.time < moment + DOOR_SHUT)
            doors = is_door & lately & soon & ((events.time < moment) | (cause != resident))
            if doors.any() or np.isin(doing, [Category.AWAY, Category.SLEEPING]).any():
                continue
            # Whatever they held is let go of as they stop.
            theirs = (cause == resident) & (events.time >= moment)
            stopped = replace(events, time=np.where(theirs, moment, events.time))[~theirs | (began < moment)]
            told = _told(
                deepcopy(pipeline), Inputs(stopped[stopped.time.argsort(kind="stable")]), moment + MISSED_AFTER
            )
            waits.append(told[0].time - moment if told else MISSED_AFTER)
    return waits, untouched + _told(pipeline, Inputs(events), case.time(case.days))


def _told(pipeline: Pipeline, inputs: Inputs, until: int) -> list[Alert]:
    alerts = (change for change in pipeline.advance(inputs, tick_floor(until)).alerts if isinstance(change, Alert))
    return [alert for alert in alerts if alert.severity == "urgent" or alert.kind == "check_in"]


def _causes(case: LabelledHome) -> tuple[NDArray[np.intp], NDArray[np.float64], NDArray[np.bool_]]:
    """For each event: whose it is, when its spell began, and whether it is an outer door's."""
    events, roles, random = case.events, Roles(case.home), np.random.default_rng(0)
    names, doing = np.unique(case.truth.astype(str), return_inverse=True)
    doing = doing.reshape(case.truth.shape)
    cause, began, is_door = np.full(len(events), NOBODY), events.time.copy(), np.zeros(len(events), bool)
    columns = {key.casefold(): column for column, key in enumerate(case.home.sensors)}
    for number, name in enumerate(events.names):
        own, column = np.flatnonzero(events.sensor == number), columns[name.casefold()]
        starts = own[events.state[own] == State.ON]
        if not len(starts):
            continue
        rows = ((events.time[starts] - case.time(0)) // TICK).astype(np.intp)
        able = (case.true_categories[rows] != Category.AWAY) | roles.exits[column]
        shares = np.full(able.shape, 0.5)
        for _ in range(20):  # EM: the residents' rates add
            rates = np.bincount(doing[rows].ravel(), shares.ravel(), len(names)) / np.bincount(doing.ravel())
            shares = rates[doing[rows]] * able * [1 + 99 * owned[column] for owned in roles.owned.values()] + 1e-12
            shares /= shares.sum(axis=1, keepdims=True)
        spell = (starts.searchsorted(own, side="right") - 1).clip(0)
        cause[own] = (random.random(len(starts)) < shares[:, 1])[spell]
        began[own], is_door[own] = events.time[starts][spell], roles.exits[column]
    return cause, began, is_door
