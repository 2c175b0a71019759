"""How people move through this home: which sensor sees them next, and how soon. Learned from the events alone.

After each sighting a person is in one of a few paces, from walking on to gone for hours, each with an exponential
wait. Hallways learn that nobody lingers, beds and outer doors that people do; "away" is the slowest pace at an outer
door. The table of next sensors is the home's adjacency.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home

PACE_SECONDS = np.array([3.0, 40, 600, 14400])
# The chance of each pace, before anything is learned.
IN_HALL = (0.8, 0.18, 0.02, 1e-6)
IN_ROOM = (0.5, 0.35, 0.15, 1e-6)
BY_BED_OR_EXIT = (0.5, 0.35, 0.13, 0.02)
AT_REST = np.array([0, 0.1, 0.4, 0.5])  # of somebody last seen at a time unknown
SAME_SENSOR, SAME_ROOM, BY_HALL = 20, 10, 3  # how much likelier such a next sensor is than any other
ANYWHERE = (0.005, 0.02, 0.1, 0.3)  # at each pace, the chance of having got past the neighbouring sensors unseen
PRIOR_PACES, PRIOR_NEXT, MEMORY_SIGHTINGS = 10, 5, 3000  # all in sightings


class Paths:
    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        hall = np.array([home.room_kind(sensor) == "hall" and sensor.object != "exit" for sensor in sensors], bool)
        room = np.array([sensor.room or key for key, sensor in home.sensors.items()], str)
        near = np.where(room[:, None] == room, SAME_ROOM, np.where(hall[:, None] | hall, BY_HALL, 1.0))
        np.fill_diagonal(near, SAME_SENSOR)
        self._near = near / near.sum(axis=1, keepdims=True)
        rests = np.array([s.object in ("exit", "bed") or home.room_kind(s) == "bedroom" for s in sensors], bool)
        self._usual_pace = np.select([rests[:, None], hall[:, None]], [BY_BED_OR_EXIT, IN_HALL], IN_ROOM)
        self._counts = np.zeros((len(sensors), len(sensors), len(PACE_SECONDS)), np.float32)

    @property
    def pace(self) -> NDArray[np.float64]:
        """(sensors, paces): the chance of each pace after a sighting at each sensor."""
        counts = self._counts.sum(axis=1) + PRIOR_PACES * self._usual_pace
        return counts / counts.sum(axis=1, keepdims=True)

    @property
    def adjacency(self) -> NDArray[np.float64]:
        """(sensors, sensors): the chance that somebody seen by the first is next seen by the second."""
        counts = self._counts.sum(axis=2) + PRIOR_NEXT * self._near
        return counts / counts.sum(axis=1, keepdims=True)

    @property
    def hazard(self) -> NDArray[np.float64]:
        """(next sensor, last sensor, paces): sightings a second."""
        counts = self._counts + PRIOR_NEXT * self.adjacency[:, :, None]
        anywhere = np.array(ANYWHERE)
        chance = (1 - anywhere) * counts / counts.sum(axis=1, keepdims=True) + anywhere * self._near[:, :, None]
        return (chance / PACE_SECONDS).swapaxes(0, 1)

    def learn(self, time: NDArray[np.float64], sensor: NDArray[np.intp]) -> None:
        """From one person's sightings, in order."""
        last, following = sensor[:-1], sensor[1:]
        fit = self.pace[last] * self.hazard[following, last] * stays(np.diff(time))
        np.add.at(self._counts, (last, following), (fit / fit.sum(axis=1, keepdims=True)).astype(np.float32))
        self._counts *= MEMORY_SIGHTINGS / self._counts.sum(axis=(1, 2), keepdims=True).clip(MEMORY_SIGHTINGS)


def stays(seconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """(..., paces): the chance of going unseen that long."""
    return np.exp(np.maximum(-seconds[..., None] / PACE_SECONDS, -40))
