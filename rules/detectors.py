"""The detectors that watch a home."""

from __future__ import annotations

from ..home.config import Home
from .blindness import Blind, SensorFaults
from .detector import Detector
from .door_open import DoorOpen
from .habits import Habits
from .in_bed import InBed
from .inactivity import Inactivity
from .lookout import Lookout
from .missed import Missed
from .night_exit import NightExit
from .not_returned import NotReturned
from .overstay import Overstay
from .roll_call import RollCall
from .rule import Rule
from .senses import Senses
from .silence.hazard import Hazard


def build(home: Home) -> list[Detector]:
    return [lookout(home), Habits(home)]


def lookout(home: Home, hazard: Hazard | None = None) -> Lookout:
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
            rules.append(InBed(home, senses, key))
        if sensor.object == "exit":
            rules.append(NightExit(home, senses, key))
        if sensor.kind == "door" and sensor.object in ("exit", "fridge") and sensor.reports == "state":
            rules.append(DoorOpen(home, key))
    rules += [Missed(home, name, rule) for name, rule in home.alerts.missed.items()]
    return Lookout(home, senses, rules)
