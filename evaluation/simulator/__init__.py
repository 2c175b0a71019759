"""Simulated homes, with the truth that no real recording has. The same scenario always gives the same home."""

from .scenario import Absence, Change, Collapse, Commute, Fault, Scenario, Vacuum, Visit
from .sensors import PET, VACUUM, VISITOR
from .simulation import Simulation, simulate

__all__ = [
    "PET",
    "VACUUM",
    "VISITOR",
    "Absence",
    "Change",
    "Collapse",
    "Commute",
    "Fault",
    "Scenario",
    "Simulation",
    "Vacuum",
    "Visit",
    "simulate",
]
