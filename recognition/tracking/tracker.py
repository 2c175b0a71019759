"""Gives each sighting to a resident, anchored on what each of them owns."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from ...home.frame import Edges
from .pair import track_pair
from .particles import track_many
from .paths import Paths
from .sightings import Sightings, pick

NEW_VISIT_SECONDS = 60  # after so long a lull, a sighting in a room is fresh evidence and not more of the same
INTRUDES = (0.02, 0.5)  # odds of being in somebody else's room or bed: on a new visit, and for each sighting after
TRUST = (1.0, 0.2)  # the power to which outside evidence counts, likewise
PLAUSIBLE = 0.05  # outside evidence only rules people out: its milder leanings would be counted many times over
DOUBT = 0.002  # and never wholly
LOST = 0.02  # the chance of starting somewhere else than was thought
SHARES_BATHROOM, SAME_SPOT = 0.1, 0.5  # odds that the next sighting there is of somebody else
WATCHED_SHARE = 2 / 3
SPREAD_SECONDS = 600  # for so long, a sensor's edges belong to its last sighting


class Tracks(NamedTuple):
    rows: NDArray[np.intp]  # (sightings,): positions in the edges that were tracked
    who: NDArray[np.float64]  # (sightings, residents): the chance that each caused it

    def only(self, kept: NDArray[np.bool_]) -> Tracks:
        return Tracks(self.rows[kept], self.who[kept])

    def spread(self, edges: Edges) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The edges that are, or closely follow, a sighting by the same sensor; and `who` for each."""
        if not len(self.rows):
            return self
        own = np.full(len(edges), -1)
        own[self.rows] = np.arange(len(self.rows))
        order = np.argsort(edges.sensor, kind="stable")
        source = order[np.maximum.accumulate(np.where(own[order] >= 0, np.arange(len(order)), 0))]
        follows = (own[source] >= 0) & (edges.sensor[source] == edges.sensor[order])
        follows &= edges.time[order] - edges.time[source] < SPREAD_SECONDS
        return order[follows], self.who[own[source[follows]]]


class Tracker:
    def __init__(self, home: Home) -> None:
        self._home, self.paths = home, Paths(home)
        sensors = home.sensors.values()
        owned = [[home.owner(sensor) not in (resident, None) for resident in home.residents] for sensor in sensors]
        self._foreign = np.array(owned, bool).reshape(len(sensors), len(home.residents))
        places = [key if sensor.kind == "pressure" else sensor.room or key for key, sensor in home.sensors.items()]
        self._place = np.array([places.index(place) for place in places], np.intp)
        watched = {sensor.room for sensor in sensors if sensor.kind == "motion"} & set(home.rooms)
        # Paths break off in rooms with no motion sensor, and names need something owned to hang on.
        self.can_follow = (
            len(home.residents) > 1 and len(watched) > WATCHED_SHARE * len(home.rooms) and bool(self._foreign.any())
        )
        self._bathroom = np.array([home.room_kind(sensor) == "bathroom" for sensor in sensors], bool)

    def track(
        self, edges: Edges, human: NDArray[np.bool_], free: NDArray[np.float64], near: NDArray[np.float64]
    ) -> Tracks:
        """Follows the `human` edges.

        `free` (edges, residents) is the chance that each resident could have caused each edge, and `near`
        (residents, sensors) the chance that they are near each sensor at the start.
        """
        rows = pick(self._home, edges)
        rows = rows[human[rows]]
        residents = len(near)
        if len(rows) < 2:
            return Tracks(rows, np.full((len(rows), residents), 1 / residents))
        time, sensor = edges.time[rows], edges.sensor[rows]
        again = self._same_visit(time, sensor).astype(np.intp)[:, None]
        odds = (free[rows] / PLAUSIBLE).clip(DOUBT, 1) ** np.take(TRUST, again) * np.where(
            self._foreign[sensor], np.take(INTRUDES, again), 1
        )
        start = near + LOST / near.shape[1]
        sightings = Sightings(time, sensor, odds / odds.max(axis=1, keepdims=True), self._crowding(sensor))
        track = track_pair if residents == 2 else track_many
        return Tracks(rows, track(self.paths, sightings, start / start.sum(axis=1, keepdims=True)))

    def learn(self, edges: Edges, tracks: Tracks) -> None:
        if self.can_follow:
            for resident in range(tracks.who.shape[1]):
                own = edges[tracks.rows[tracks.who.argmax(axis=1) == resident]]
                self.paths.learn(own.time, own.sensor)

    def _same_visit(self, time: NDArray[np.float64], sensor: NDArray[np.intp]) -> NDArray[np.bool_]:
        order = np.argsort(self._place[sensor], kind="stable")
        again = np.zeros(len(time), bool)
        again[order[1:]] = (np.diff(time[order]) < NEW_VISIT_SECONDS) & (np.diff(self._place[sensor[order]]) == 0)
        return again

    def _crowding(self, sensor: NDArray[np.intp]) -> NDArray[np.float64]:
        shared_bathroom = (np.diff(self._place[sensor]) == 0) & self._bathroom[sensor[1:]]
        return np.append(1, np.where(shared_bathroom, SHARES_BATHROOM, 1) * np.where(np.diff(sensor), 1, SAME_SPOT))
