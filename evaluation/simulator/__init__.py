"""Simulated homes, with the truth that no real recording has. The same scenario always gives the same home."""

from .scenario import Absence, Change, Collapse, Fault, Scenario, Visit
from .sensors import PET, VISITOR
from .simulation import Simulation, simulate

__all__ = ["PET", "VISITOR", "Absence", "Change", "Collapse", "Fault", "Scenario", "Simulation", "Visit", "simulate"]
