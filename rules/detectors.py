"""The detectors that watch a home."""

from __future__ import annotations

from ..home.config import Home
from ..home.roles import thermometers
from ..sensors.roles import Roles
from .alerts.blind import Blind
from .alerts.door_open import DoorOpen
from .alerts.inactivity import Inactivity
from .alerts.inactivity_timeout.hazard import Hazard
from .alerts.left_on import LeftOn, can_be_left_on
from .alerts.missed import Missed
from .alerts.missing_resident import MissingResident
from .alerts.night_exit import NightExit
from .alerts.not_returned import NotReturned
from .alerts.not_up import NotUp
from .alerts.overstay import Overstay
from .alerts.rule import Rule
from .alerts.rule_runner import RuleRunner
from .alerts.sensor_fault import SensorFaults
from .alerts.temperature import COLD, HOT, Temperature
from .detector import Detector
from .drift import DriftDetector


def build(home: Home, with_drift: bool = True, hazard: Hazard | None = None) -> list[Detector]:
    """`hazard` stands in for the shipped prior."""
    return [SensorFaults(home), RuleRunner(_rules(home, hazard)), *([DriftDetector(home)] if with_drift else [])]


def _rules(home: Home, hazard: Hazard | None) -> list[Rule]:
    """The minute-by-minute rules that the home's sensors allow."""
    roles = Roles(home)
    rules: list[Rule] = [Blind(home)]
    # These come before the rules on whose alerts they remark.
    rules += [LeftOn(home, roles, key) for key, sensor in home.sensors.items() if can_be_left_on(sensor)]
    rules += [Temperature(home, key, extreme) for key in thermometers(home) for extreme in (COLD, HOT)]
    if roles.telling.any():
        rules += [Inactivity(home, roles, hazard), NotReturned(home)]
    if not roles.lives_alone:
        rules.append(MissingResident(home, roles))
    rules += [Overstay(home, roles, room) for room in roles.bathrooms]
    for (key, sensor), is_bed, is_exit in zip(home.sensors.items(), roles.beds, roles.exits, strict=True):
        if is_bed:
            rules.append(NotUp(home, roles, key))
        if is_exit:
            rules.append(NightExit(home, roles, key))
        if sensor.kind == "door" and sensor.object in ("exit", "fridge") and sensor.reports == "state":
            rules.append(DoorOpen(home, key))
    return rules + [Missed(home, name, rule) for name, rule in home.alerts.missed.items()]
