"""The detectors that watch a home."""

from __future__ import annotations

from ..home.config import Home
from ..sensors.roles import Senses
from .alerts.blind import Blind, SensorFaults
from .alerts.door_open import DoorOpen
from .alerts.inactivity import Inactivity
from .alerts.inactivity_timeout.hazard import Hazard
from .alerts.missed import Missed
from .alerts.missing_resident import RollCall
from .alerts.night_exit import NightExit
from .alerts.not_returned import NotReturned
from .alerts.not_up import NotUp
from .alerts.overstay import Overstay
from .alerts.rule import Rule
from .alerts.rule_runner import RuleRunner
from .detector import Detector
from .drift import Habits


def build(home: Home) -> list[Detector]:
    return [lookout(home), Habits(home)]


def lookout(home: Home, hazard: Hazard | None = None) -> RuleRunner:
    """The minute-by-minute rules that the home's sensors allow. `hazard` stands in for the shipped prior."""
    senses = Senses(home)
    rules: list[Rule] = [SensorFaults(home), Blind(home)]
    if senses.telling.any():
        rules += [Inactivity(home, senses, hazard), NotReturned(home)]
    if len(home.residents) > 1:
        rules.append(RollCall(home, senses))
    rules += [Overstay(home, senses, key) for key, room in home.rooms.items() if room.kind == "bathroom"]
    for (key, sensor), is_bed in zip(home.sensors.items(), senses.beds, strict=True):
        if is_bed:
            rules.append(NotUp(home, senses, key))
        if sensor.object == "exit":
            rules.append(NightExit(home, senses, key))
        if sensor.kind == "door" and sensor.object in ("exit", "fridge") and sensor.reports == "state":
            rules.append(DoorOpen(home, key))
    rules += [Missed(home, name, rule) for name, rule in home.alerts.missed.items()]
    return RuleRunner(home, senses, rules)
