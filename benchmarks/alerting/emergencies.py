"""Simulated emergencies: one resident stops, and whoever else lives there carries on as if they had noticed nothing."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kettleon.daemon.pipeline import Pipeline
from kettleon.evaluation.backtest import alerts_raised
from kettleon.evaluation.simulator import Collapse, Fault, Scenario, Simulation, simulate
from kettleon.evaluation.simulator.floor_plan import bedroom_of
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor

from .trials import COLLAPSE

ON_DAY = 9
FOUND_WITHIN = 50 * MINUTE  # someone who walks into the bathroom this soon is there before any alert is due
BY_DAY, AT_NIGHT = range(8, 22), range(1, 5)


class Emergency(NamedTuple):
    hours: range  # each seed takes the next
    room: str | None = None  # None is wherever they are
    mat: str | None = None  # which then stays pressed


EMERGENCIES = {
    "on entering the bathroom": Emergency(BY_DAY, "bathroom"),
    "wherever they are, by day": Emergency(BY_DAY),
    "on the sofa": Emergency(BY_DAY, "living", "sofa"),
    "on entering the bathroom at night": Emergency(AT_NIGHT, "bathroom"),
    "beside the bed at night": Emergency(AT_NIGHT, "bedroom"),
    "in bed": Emergency(AT_NIGHT, "bedroom", "bed_mum"),
}


class AlertDelays(NamedTuple):
    """Hours from the collapse, infinite if it never came to that."""

    urgently: float
    at_all: float  # a notice that someone has not come back counts too


def try_out(household: Scenario, names: Iterable[str]) -> dict[str, AlertDelays]:
    """Each emergency befalls its own copy of the home. One in which someone is found at once is left out."""
    household = replace(household, days=ON_DAY + 2)
    calm = simulate(household)
    pipeline = Pipeline(calm.home, int(calm.start), recognising=False)
    alerts_raised(pipeline, calm.events, int(household.time(ON_DAY)))
    befallen = {name: _befall(household, EMERGENCIES[name]) for name in names}
    return {name: _told(deepcopy(pipeline), one) for name, one in befallen.items() if not _found_at_once(one)}


def _befall(household: Scenario, emergency: Emergency) -> Simulation:
    hour = emergency.hours[household.seed % len(emergency.hours)]
    resident = household.keys[0]
    room = bedroom_of(household, resident) if emergency.room == "bedroom" else emergency.room
    household = replace(household, collapses=[Collapse(ON_DAY, hour, resident, room)])
    simulation = simulate(household)
    if emergency.mat is None:
        return simulation
    day = (simulation.collapses[0].start - simulation.start) / DAY
    return simulate(replace(household, faults=[*household.faults, Fault("stuck", emergency.mat, day)]))


def _found_at_once(simulation: Simulation) -> bool:
    """Only in a bathroom. Elsewhere they may be taken to be resting."""
    collapse = simulation.collapses[0]
    rooms = simulation.rooms_at(collapse.start + np.arange(MINUTE, FOUND_WITHIN, 10))
    return collapse.room == "bathroom" and bool(((rooms == collapse.room).sum(axis=1) > 1).any())


def _told(pipeline: Pipeline, simulation: Simulation) -> AlertDelays:
    moment = simulation.collapses[0].start
    alerts = [
        one for one in alerts_raised(pipeline, simulation.events, tick_floor(moment + COLLAPSE)) if one.time > moment
    ]
    urgent = min((alert.time for alert in alerts if alert.severity == "urgent"), default=np.inf)
    notice = min((alert.time for alert in alerts if alert.kind == "not_returned"), default=np.inf)
    return AlertDelays((urgent - moment) / HOUR, (min(urgent, notice) - moment) / HOUR)
