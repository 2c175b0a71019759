"""The account of occupancy, for tests that drive recognition without the pipeline."""

from kettleon.occupancy.state import OccupancyReader
from kettleon.recognition.occupancy_evidence import OccupancyEvidence
from kettleon.sensors.roles import Roles


def evidence_of(home, frame):
    return OccupancyEvidence.of(OccupancyReader(home).read(frame), Roles(home))
