"""The detectors that watch a home."""

from __future__ import annotations

from functools import partial

from ..home.config import Home
from ..home.roles import thermometers
from ..sensors.roles import Roles
from .alerts.blind import Blind
from .alerts.door_open import DoorOpen
from .alerts.household_runner import HouseholdRunner
from .alerts.inactivity import Inactivity
from .alerts.inactivity_timeout.hazard import Hazard
from .alerts.left_on import LeftOn, can_be_left_on
from .alerts.missed import Missed
from .alerts.missed_visit import MissedVisit
from .alerts.missing_resident import MissingResident
from .alerts.night_exit import NightExit
from .alerts.not_returned import NotReturned
from .alerts.not_up import NotUp
from .alerts.overstay import Overstay
from .alerts.rule import Rule
from .alerts.sensor_fault import SensorFaults
from .alerts.temperature import COLD, HOT, Temperature
from .detector import Detector
from .drift import DriftDetector


def build(home: Home, with_drift: bool = True, hazard: Hazard | None = None) -> list[Detector]:
    """`hazard` stands in for the shipped prior."""
    rules = HouseholdRunner(home, _of_the_house(home), partial(_of_people, hazard=hazard))
    return [SensorFaults(home), rules, *([DriftDetector(home)] if with_drift else [])]


def _of_the_house(home: Home) -> list[Rule]:
    """The minute-by-minute rules that the home's sensors allow, whoever is at home."""
    roles = Roles(home)
    rules: list[Rule] = [Blind(home)]
    # These come before the rules on whose alerts they remark.
    rules += [LeftOn(home, roles, key) for key, sensor in home.sensors.items() if can_be_left_on(sensor)]
    rules += [Temperature(home, key, extreme) for key in thermometers(home) for extreme in (COLD, HOT)]
    for key, sensor in home.sensors.items():
        if sensor.kind == "door" and sensor.object in ("exit", "fridge") and sensor.reports == "state":
            rules.append(DoorOpen(home, key))
    rules += [MissedVisit(home, name) for name in (*home.visits, None) if roles.exits.any()]
    return rules + [Missed(home, name, rule) for name, rule in home.alerts.missed.items()]


def _of_people(home: Home, hazard: Hazard | None) -> list[Rule]:
    """And those that depend on who is."""
    roles, rules = Roles(home), list[Rule]()
    if roles.telling.any():
        rules += [Inactivity(home, roles, hazard), NotReturned(home)]
    if not roles.lives_alone:
        rules.append(MissingResident(home, roles))
    rules += [Overstay(home, roles, room) for room in roles.bathrooms]
    for (key, sensor), is_bed, is_exit in zip(home.sensors.items(), roles.beds, roles.exits, strict=True):
        if is_bed and home.is_of_household(sensor):
            rules.append(NotUp(home, roles, key))
        if is_exit:
            rules.append(NightExit(home, roles, key))
    return rules
